"""Google's old SDKs to google-genai and @google/genai."""
