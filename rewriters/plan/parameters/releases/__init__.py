"""What a library's pinned release cannot send, and the ways round that."""
