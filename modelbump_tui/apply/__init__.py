"""Edits in place, what is left to do by hand, and what follows a commit."""
