"""What the writers of all languages share."""
