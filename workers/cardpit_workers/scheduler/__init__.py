"""The scheduler: chooses the next matches, and sends them to the workers."""
