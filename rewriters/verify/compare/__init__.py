"""Replay recorded requests on the old and the new model, and measure how the answers differ."""
