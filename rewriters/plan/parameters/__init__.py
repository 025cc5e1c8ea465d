"""Keep every request valid: edits to its parameters, and who else shares them."""
