"""Google's old SDKs to google-genai and @google/genai.

`configure` becomes a client, which keeps the old SDK's API version and region. A model object becomes its ID and one
flat config, joined with each call's settings as the old SDK joined them. Handlers keep catching what they caught, and
automatic function calls stay off unless they were on. A package that nothing imports is only removed.
"""
