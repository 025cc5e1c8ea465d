"""What `modelbump history` prints."""
