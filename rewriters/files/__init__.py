"""Which files to read, what kind each is, and searches of their text."""
