import anthropic
from pydantic import BaseModel


class Weather(BaseModel):
    city: str


client = anthropic.Anthropic()
asks = [{"role": "user", "content": "Hello"}]
sonnet = {"model": "claude-sonnet-5-5", "max_tokens": 4096}
tools = [{"name": "weather", "input_schema": Weather.model_json_schema()}]

assert [one.type for one in client.messages.create(**sonnet, messages=asks).content] == ["thinking", "text"]
assert client.messages.create(model="claude-haiku-4-5", max_tokens=50, messages=asks).content[0].text
with client.messages.stream(**sonnet, messages=asks) as stream:
    assert "".join(stream.text_stream) == stream.get_final_text() != ""
assert client.messages.parse(**sonnet, messages=asks, output_format=Weather).parsed_output.city

with client.messages.stream(**sonnet, messages=asks, tools=tools) as stream:
    called = stream.get_final_message()
assert called.stop_reason == "tool_use" and called.content[0].signature and called.content[1].input["city"]
result = {"type": "tool_result", "tool_use_id": called.content[1].id, "content": "Warm"}
history = [*asks, {"role": "assistant", "content": called.content}, {"role": "user", "content": [result]}]
assert client.messages.create(**sonnet, messages=history, tools=tools).stop_reason == "end_turn"

with anthropic.AnthropicBedrock().messages.stream(
    **{**sonnet, "model": "us.anthropic.claude-sonnet-5-5"}, messages=asks
) as stream:
    assert stream.get_final_text()

try:
    client.messages.create(**sonnet, messages=[*asks, {"role": "assistant", "content": "{"}])
except anthropic.BadRequestError as error:
    assert "prefill" in error.message
    print("done")
