interactions:
- request:
    body: null
    headers: {}
    method: GET
    uri: https://example.com/news
  response:
    body:
      string: News
    status:
      code: 200
- request:
    body: '{"model": "gpt-6-luna", "max_tokens": 4096, "messages": [{"role": "user", "content": "Café?"}]}'
    headers:
      x-stainless-retry-count:
      - '0'
    method: POST
    uri: https://api.openai.com/v1/chat/completions
  response:
    body:
      string: '{"error": {}}'
    status:
      code: 429
- request:
    body: '{"model": "gpt-6-luna", "max_tokens": 4096, "messages": [{"role": "user", "content": "Café?"}]}'
    headers:
      x-stainless-retry-count:
      - '1'
    method: POST
    uri: https://api.openai.com/v1/chat/completions
  response:
    body:
      string: !!binary |
        H4sIAAAAAAACA6tWSs7Iz0xOLVayUoiOrQUAB78iMA8AAAA=
    status:
      code: 200
- request:
    body: '{"model": "claude-haiku-4-5", "max_tokens": 50, "messages": [{"role": "user", "content": "Hello"}]}'
    headers:
      anthropic-version:
      - '2023-06-01'
    method: POST
    uri: https://api.anthropic.com/v1/messages
  response: {}
version: 1
