"""Read and write Python."""
