"""ASGI and Django middleware. `asgi.py` and `settings.py` give their order."""
