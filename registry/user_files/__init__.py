"""Files that a team writes, and files that we write for it."""
