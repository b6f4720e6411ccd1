"""Reads zip and tar files safely, within the limits on an upload."""
