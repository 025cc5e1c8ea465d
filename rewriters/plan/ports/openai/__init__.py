"""The ports between OpenAI's calls, and from the old releases of its SDK."""
