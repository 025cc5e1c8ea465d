"""Where a value goes."""
