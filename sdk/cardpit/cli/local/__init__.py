"""Commands that write and play bots on this machine."""
