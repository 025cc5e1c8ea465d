"""Recorded requests: writing our own format, and reading that and others."""
