"""What is left for a person once the accepted fixes are made."""
