"""Helpers that any app may use. They import no app."""
