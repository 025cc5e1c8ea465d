from google import genai
from google.genai import errors
from pydantic import BaseModel


class Weather(BaseModel):
    city: str


asked = []


def weather(city: str) -> str:
    """Give the weather."""
    asked.append(city)
    return "Warm"


client = genai.Client()
flash = {"model": "gemini-3.6-flash", "contents": "Hello"}

text = client.models.generate_content(**flash).text
assert "".join(one.text for one in client.models.generate_content_stream(**flash)) == text != ""
as_json = {"response_mime_type": "application/json", "response_schema": Weather}
assert client.models.generate_content(**flash, config=as_json).parsed.city
assert client.chats.create(model="gemini-3.6-flash", config={"tools": [weather]}).send_message("Hello").text == text
assert len(asked) == 1
assert client.models.generate_content(model="gemini-3.1-flash-lite-image", contents="A cat").parts[-1].inline_data.data
embedded = client.models.embed_content(model="gemini-embedding-2", contents="a", config={"output_dimensionality": 8})
assert len(embedded.embeddings[0].values) == 8

try:
    client.models.generate_content(**flash, config={"candidate_count": 2})
except errors.ClientError as error:
    assert error.status == "INVALID_ARGUMENT"
    print("done")
