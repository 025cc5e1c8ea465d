"""The port from LangChain's OpenAI class to ChatOpenAI."""
