"""A review's decisions, undo and targets, and saving and resuming it. Nothing here imports Textual."""
