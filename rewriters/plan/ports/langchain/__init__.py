"""The parts of the port from LangChain's OpenAI class to ChatOpenAI."""
