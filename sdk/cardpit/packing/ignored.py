"""The files that packing leaves out: what systems and tools add to a bot's folder."""

from collections.abc import Iterable

from cardpit.archives.paths import Parts
from cardpit.runtimes.registry import REGISTRY

_SYSTEM = {"__macosx", ".ds_store", "icon\r", "thumbs.db", "desktop.ini"}
_VERSION_CONTROL = {".git", ".hg", ".svn", ".jj"}
_EDITORS = {".idea", ".vscode", ".ipynb_checkpoints"}
_CACHES = {"__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", ".cache"}
_ENVIRONMENTS = {".venv", ".tox", ".nox", ".direnv", ".pixi"}
_NAMES = _SYSTEM | _VERSION_CONTROL | _EDITORS | _CACHES | _ENVIRONMENTS

_VENV_MARKER = "pyvenv.cfg"
_CONDA_MARKER = "conda-meta"

# After `python -m venv .` a bot's own files sit among these, so the rest of the folder stays.
_VENV_FOLDERS = {"bin", "lib", "lib64", "include", "share", "etc", "Scripts", "Lib", "Include"}
_VENV_CONTENTS = _VENV_FOLDERS | {_VENV_MARKER, ".gitignore", ".lock", "CACHEDIR.TAG"}


class IgnoreRules:
    """Decides which of the given paths to leave out.

    A virtual environment is known by its contents, since `env` may as well be the bot's own code.
    """

    def __init__(self, paths: Iterable[Parts]) -> None:
        self._venvs: set[Parts] = set()
        self._condas: set[Parts] = set()
        for parts in paths:
            if parts[-1:] == (_VENV_MARKER,):
                self._venvs.add(parts[:-1])
            if _CONDA_MARKER in parts:
                self._condas.add(parts[: parts.index(_CONDA_MARKER)])

    def match(self, parts: Parts) -> str | None:
        """The name of the ignored file or folder that this path belongs to, or None to keep it."""
        for depth, part in enumerate(parts):
            name, above = part.lower(), parts[:depth]
            if name in _NAMES:
                return part
            for runtime in REGISTRY.values():
                if folder := runtime.ignored_folder(parts[: depth + 1]):
                    return folder
            if name.startswith("._"):
                return "._*"
            if above in self._condas or (above in self._venvs and part in _VENV_CONTENTS):
                return above[-1] if above else part
        return None
