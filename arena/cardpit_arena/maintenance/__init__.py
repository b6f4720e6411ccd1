"""Looking after what an arena has stored: backups, retention, and undoing a bad worker."""
