"""Edits that are made only on request."""
