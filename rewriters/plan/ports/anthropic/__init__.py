"""The port from Anthropic's Text Completions to Messages."""
