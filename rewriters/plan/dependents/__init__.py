"""Keep working whatever reads the value or the reply."""
