"""What can still be said of a value that was not followed to its request, from the words around it."""
