"""Find IDs as text, and give each a role and a platform."""
