"""Commands that call an arena's REST API."""
