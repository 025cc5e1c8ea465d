"""Read and write JavaScript and TypeScript."""
