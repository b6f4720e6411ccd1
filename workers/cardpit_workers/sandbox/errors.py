"""The sandbox's one error."""


class SandboxError(OSError):
    """The sandbox could not be set up, or has broken. This is never a bot's fault."""
