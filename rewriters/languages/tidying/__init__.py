"""What a file needs once the accepted edits are joined, since it depends on which of them are."""
