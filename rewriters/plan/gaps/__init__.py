"""What becomes of the places where a search lost sight: one policy, and an index for each of its assumptions."""
