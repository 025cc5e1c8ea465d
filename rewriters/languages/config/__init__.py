"""Read config files."""
