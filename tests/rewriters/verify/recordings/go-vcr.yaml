version: 2
interactions:
  - request:
      body: '{"model": "gpt-6-luna", "max_tokens": 4096, "messages": [{"role": "user", "content": "Café?"}]}'
      url: https://api.openai.com/v1/chat/completions
      method: POST
    response:
      body: '{"choices": []}'
      code: 200
  - request:
      body: '{"model": "claude-haiku-4-5", "max_tokens": 50, "messages": [{"role": "user", "content": "Hello"}]}'
      url: https://api.anthropic.com/v1/messages
      method: POST
