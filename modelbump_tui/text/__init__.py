"""Wording that the screens and the reports share, and safe printing."""
