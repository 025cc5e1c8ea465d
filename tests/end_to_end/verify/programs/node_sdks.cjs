// The SDKs follow their variables. The other three calls name the provider's host, as raw HTTP does.
const assert = require("node:assert");
const http2 = require("node:http2");
const https = require("node:https");
const { text } = require("node:stream/consumers");
const { Anthropic } = require("@anthropic-ai/sdk");
const { OpenAI } = require("openai");

const url = "https://api.openai.com/v1/chat/completions";
const messages = [{ role: "user", content: "Hello" }];
const body = JSON.stringify({ model: "gpt-6-luna", messages });
const said = (reply) => JSON.parse(reply).choices[0].message.content;

async function main() {
  const expected = await new OpenAI().chat.completions.stream({ model: "gpt-6-luna", messages }).finalContent();
  const claude = new Anthropic().messages.stream({ model: "claude-sonnet-5-5", max_tokens: 4096, messages });
  assert.equal(await claude.finalText(), expected);

  assert.equal(said(await (await fetch(url, { method: "POST", body })).text()), expected);
  const reply = await new Promise((resolve) => https.request(url, { method: "POST" }, resolve).end(body));
  assert.equal(said(await text(reply)), expected);
  const session = http2.connect(url);
  assert.equal(said(await text(session.request({ ":method": "POST", ":path": "/v1/chat/completions" }).end(body))), expected);
  session.close();

  await assert.rejects(new OpenAI().chat.completions.create({ model: "gpt-4-32k", messages }), OpenAI.NotFoundError);
  console.log("done");
}

main();
