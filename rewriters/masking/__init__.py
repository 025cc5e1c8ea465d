"""Keeps keys, tokens and passwords out of what is shown. Everything that shows source or a command goes through it."""
