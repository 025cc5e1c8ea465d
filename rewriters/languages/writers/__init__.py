"""One writer for each language whose requests are objects. `objects.py` has what they share."""
