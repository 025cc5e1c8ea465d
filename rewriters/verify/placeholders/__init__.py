"""Replies in the form of each API, with made-up content that lets a program go on."""
