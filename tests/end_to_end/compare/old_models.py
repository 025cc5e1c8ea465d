"""An application before its fix: each real SDK asks a model that is retiring, or gone."""

import contextlib

import anthropic
import boto3
import openai
from google import genai

asks = [{"role": "user", "content": "Hello"}]
client = openai.OpenAI()
client.chat.completions.create(model="gpt-4o", messages=asks, max_tokens=200, presence_penalty=0.5)
list(client.chat.completions.create(model="gpt-4o-mini", messages=asks, stream=True))
first = client.responses.create(model="gpt-4o", input="Hello")
client.responses.create(model="gpt-4o", input="And then?", previous_response_id=first.id)
client.embeddings.create(model="text-embedding-3-small", input="Hello")

with contextlib.suppress(anthropic.NotFoundError):
    anthropic.Anthropic().messages.create(
        model="claude-3-5-sonnet-20241022", messages=asks, max_tokens=200, extra_body={"temperature": 0.5}
    )

with genai.Client() as google, contextlib.suppress(genai.errors.ClientError):
    config = {"presence_penalty": 0.5, "max_output_tokens": 4096}
    list(google.models.generate_content_stream(model="gemini-2.0-flash", contents="Hello", config=config))

boto3.client("bedrock-runtime").converse(
    modelId="us.anthropic.claude-sonnet-4-5-20250929-v1:0",
    messages=[{"role": "user", "content": [{"text": "Hello"}]}],
    inferenceConfig={"temperature": 0.5},
)
