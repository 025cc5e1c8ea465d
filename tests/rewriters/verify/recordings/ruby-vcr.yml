---
http_interactions:
- request:
    method: post
    uri: https://api.openai.com/v1/chat/completions
    body:
      encoding: ASCII-8BIT
      base64_string: eyJtb2RlbCI6ICJncHQtNi1sdW5hIiwgIm1heF90b2tlbnMiOiA0MDk2LCAibWVzc2FnZXMiOiBbeyJyb2xlIjogInVzZXIiLCAiY29udGVudCI6ICJDYWbDqT8ifV19
  response:
    status:
      code: 200
    body:
      encoding: UTF-8
      string: '{"choices": []}'
- request:
    method: post
    uri: https://api.anthropic.com/v1/messages
    body:
      encoding: UTF-8
      string: '{"model": "claude-haiku-4-5", "max_tokens": 50, "messages": [{"role": "user", "content": "Hello"}]}'
