import json

import boto3

client = boto3.client("bedrock-runtime")
asks = [{"role": "user", "content": [{"text": "Hello"}]}]
haiku = {"modelId": "us.anthropic.claude-haiku-4-5-20251001-v1:0", "messages": asks}
sonnet = {"modelId": "us.anthropic.claude-sonnet-5-5", "messages": asks}
schema = {"type": "object", "properties": {"city": {"type": "string"}}}
tools = {"tools": [{"toolSpec": {"name": "weather", "inputSchema": {"json": schema}}}]}

text = client.converse(**haiku)["output"]["message"]["content"][0]["text"]
deltas = [
    one["contentBlockDelta"]["delta"]
    for one in client.converse_stream(**sonnet)["stream"]
    if "contentBlockDelta" in one
]
assert "".join(one.get("text", "") for one in deltas) == text != ""

called = client.converse(**sonnet, toolConfig=tools)["output"]["message"]
result = {"toolResult": {"toolUseId": called["content"][-1]["toolUse"]["toolUseId"], "content": [{"text": "Warm"}]}}
history = [*asks, called, {"role": "user", "content": [result]}]
assert client.converse(**{**sonnet, "messages": history}, toolConfig=tools)["stopReason"] == "end_turn"

body = json.dumps({"max_tokens": 50, "messages": [{"role": "user", "content": "Hello"}]})
assert json.load(client.invoke_model(modelId=haiku["modelId"], body=body)["body"])["content"][0]["text"] == text

try:
    client.converse(**sonnet, inferenceConfig={"temperature": 0.5})
except client.exceptions.ValidationException:
    print("done")
