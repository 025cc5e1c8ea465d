"""One reader for each language that has no folder of its own. `choose.py` imports it when a file needs it."""
