"""Readers turn each language into one neutral tree, and writers spell a change in it as edits."""
