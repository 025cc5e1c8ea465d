"""One file with a given number of requests, in each language that has a reader."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    name: str
    head: str
    request: str  # `NUMBER` stands for its number
    tail: str = ""

    def with_requests(self, count: int) -> dict[str, str]:
        requests = (self.request.replace("NUMBER", str(number)) + "\n" for number in range(count))
        return {self.name: self.head + "".join(requests) + self.tail}


_SCRIPT = (
    'import OpenAI from "openai";\nconst client = new OpenAI();\n',
    "export function askNUMBER(messages) {\n"
    '  return client.chat.completions.create({ model: "gpt-4o", messages, max_tokens: 5 });\n}',
)

SAMPLES = {
    "Python": Sample(
        "app.py",
        "from openai import OpenAI\nclient = OpenAI()\n",
        "def ask_NUMBER(messages):\n"
        '    return client.chat.completions.create(model="gpt-4o", messages=messages, max_tokens=5)',
    ),
    "JavaScript": Sample("app.js", *_SCRIPT),
    "TypeScript": Sample("app.ts", *_SCRIPT),
    "Go": Sample(
        "app.go",
        'package main\nimport openai "github.com/sashabaranov/go-openai"\n',
        "func askNUMBER(c *openai.Client) {\n"
        '  c.CreateChatCompletion(ctx, openai.ChatCompletionRequest{Model: "gpt-4o", MaxTokens: 5})\n}',
    ),
    "Java": Sample(
        "App.java",
        "import com.openai.client.OpenAIClient;\nclass App {\n  OpenAIClient client = OpenAIOkHttpClient.fromEnv();\n",
        "  void askNUMBER() {\n"
        '    var params = ChatCompletionCreateParams.builder().model("gpt-4o").maxTokens(5).build();\n'
        "    client.chat().completions().create(params);\n  }",
        "}\n",
    ),
    "Kotlin": Sample(
        "App.kt",
        "import com.aallam.openai.client.OpenAI\nval client = OpenAI(token)\n",
        "suspend fun askNUMBER() {\n"
        '  client.chatCompletion(ChatCompletionRequest(model = ModelId("gpt-4o"), maxTokens = 5))\n}',
    ),
    "C#": Sample(
        "App.cs",
        "using OpenAI.Chat;\nclass App {\n",
        '  void AskNUMBER() {\n    var client = new ChatClient(model: "gpt-4o", apiKey: key);\n'
        "    client.CompleteChat(messages, new ChatCompletionOptions { Temperature = 0.5f });\n  }",
        "}\n",
    ),
    "Ruby": Sample(
        "app.rb",
        'require "openai"\nCLIENT = OpenAI::Client.new\n',
        "def ask_NUMBER(messages)\n"
        '  CLIENT.chat(parameters: { model: "gpt-4o", messages: messages, max_tokens: 5 })\nend',
    ),
    "PHP": Sample(
        "app.php",
        "<?php\n$client = OpenAI::client($key);\n",
        "function askNUMBER($client) {\n  return $client->chat()->create(['model' => 'gpt-4o', 'max_tokens' => 5]);\n}",
    ),
    "Rust": Sample(
        "app.rs",
        "use async_openai::Client;\n",
        "fn ask_NUMBER() {\n"
        '  let request = CreateChatCompletionRequestArgs::default().model("gpt-4o").max_tokens(5).build();\n'
        "  Client::new().chat().create(request);\n}",
    ),
    "Shell": Sample(
        "app.sh",
        "#!/bin/sh\n",
        """curl https://api.openai.com/v1/chat/completions -d '{"model": "gpt-4o", "max_tokens": 5}'""",
    ),
    "HCL": Sample("app.tf", "", 'module "job_NUMBER" {\n  model = "gpt-4o"\n  max_tokens = 5\n}'),
    "YAML": Sample("app.yaml", "", "job_NUMBER:\n  model: gpt-4o\n  max_tokens: 5"),
    "JSON": Sample("app.json", "{\n", '  "job_NUMBER": {"model": "gpt-4o", "max_tokens": 5},', '  "version": 1\n}\n'),
    "TOML": Sample("app.toml", "", '[job_NUMBER]\nmodel = "gpt-4o"\nmax_tokens = 5'),
    "XML": Sample(
        "app.xml", "<jobs>\n", "  <jobNUMBER><model>gpt-4o</model><max_tokens>5</max_tokens></jobNUMBER>", "</jobs>\n"
    ),
    "properties": Sample("app.properties", "", "jobNUMBER.model=gpt-4o\njobNUMBER.max-tokens=5"),
    "env": Sample(".env.example", "", "JOB_NUMBER_MODEL=gpt-4o\nJOB_NUMBER_MAX_TOKENS=5"),
}
