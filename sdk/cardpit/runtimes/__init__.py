"""The languages that a bot can be written in.

Each is one subclass of `base.Runtime` in a module of its own, listed in `registry.py`.

A runner imports them all for every match, so a module that is slow to import, such as zipfile,
is imported by the method that needs it, and one needed only for annotations is not imported.
"""
