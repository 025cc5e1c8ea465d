"""The parts of the port from an image's URL to its bytes."""
