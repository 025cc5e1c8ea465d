"""@google/generative-ai to @google/genai."""
