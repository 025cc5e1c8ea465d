"""JSON that is written inside the strings of another language."""
