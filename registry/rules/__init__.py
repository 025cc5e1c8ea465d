"""What a request must change for each new model."""
