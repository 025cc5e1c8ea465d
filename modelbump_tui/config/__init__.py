"""Settings, the flags that are laid over them, and the model data in use."""
