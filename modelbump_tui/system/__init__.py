"""Child processes, signals, locks and the user's editor."""
