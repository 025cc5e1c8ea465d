"""Edits to a request that is an object, as it is in the languages that are linked by name."""
