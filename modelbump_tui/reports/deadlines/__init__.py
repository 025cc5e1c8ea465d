"""What `modelbump report` prints."""
