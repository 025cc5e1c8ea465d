"""What a name means: scopes, imports, classes, calls and the environment."""
