"""Every kind of call that the OpenAI SDK makes, with strict checks of each reply's form."""

import base64
import json

import openai
from pydantic import BaseModel


class Weather(BaseModel):
    city: str
    degrees: int


client = openai.OpenAI()
chat = {"model": "gpt-6-luna", "reasoning_effort": "none"}
asks = [{"role": "user", "content": "Hello"}]
tool = openai.pydantic_function_tool(Weather)

text = client.chat.completions.create(**chat, messages=asks).choices[0].message.content
chunks = list(client.chat.completions.create(**chat, messages=asks, stream=True))
assert "".join(one.choices[0].delta.content or "" for one in chunks) == text != ""
*_, last = client.chat.completions.create(**chat, messages=asks, stream=True, stream_options={"include_usage": True})
assert last.usage.total_tokens and not last.choices
assert client.chat.completions.parse(**chat, messages=asks, response_format=Weather).choices[0].message.parsed.city

with client.chat.completions.stream(**chat, messages=asks, tools=[tool]) as stream:
    (call,) = stream.get_final_completion().choices[0].message.tool_calls
assert call.function.parsed_arguments.degrees == 1
called = client.chat.completions.create(**chat, messages=asks, tools=[tool]).choices[0].message
result = {"role": "tool", "tool_call_id": called.tool_calls[0].id, "content": "Warm"}
assert client.chat.completions.create(**chat, messages=[*asks, called, result], tools=[tool]).choices[0].message.content

response = client.responses.create(model="gpt-6-luna", input="Hello")
assert [item.type for item in response.output] == ["reasoning", "message"] and response.output_text == text
with client.responses.stream(model="gpt-6-luna", input="Hello", text_format=Weather) as stream:
    assert stream.get_final_response().output_parsed.city
flat = {"type": "function", "name": "weather", "parameters": Weather.model_json_schema()}
with client.responses.stream(model="gpt-6-luna", input="Hello", tools=[flat]) as stream:
    response = stream.get_final_response()
assert json.loads(response.output[-1].arguments)["city"]
result = {"type": "function_call_output", "call_id": response.output[-1].call_id, "output": "Warm"}
assert client.responses.create(
    model="gpt-6-luna", previous_response_id=response.id, input=[result], tools=[flat]
).output_text

image = base64.b64decode(client.images.generate(model="gpt-image-2", prompt="A cat").data[0].b64_json)
assert client.images.edit(model="gpt-image-2", prompt="A hat", image=("cat.png", image)).data[0].b64_json
vectors = [
    one.embedding for one in client.embeddings.create(model="text-embedding-3-large", input=["a", "b", "a"]).data
]
assert len(vectors[0]) == 3072 and vectors[0] == vectors[2] != vectors[1]
assert client.audio.transcriptions.create(model="gpt-transcribe", file=("a.wav", b"sound")).text

try:
    client.chat.completions.create(model="gpt-6-luna", messages=asks, max_tokens=4096)
except openai.BadRequestError as error:
    assert error.param == "max_tokens"
    print("done")
