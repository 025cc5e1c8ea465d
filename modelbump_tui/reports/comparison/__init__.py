"""What `compare` is about to do, and what it found."""
