"""google-generativeai to google-genai."""
