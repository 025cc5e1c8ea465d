"""What `modelbump check` and `modelbump registry` print."""
