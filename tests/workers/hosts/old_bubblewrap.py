"""Stands in for Ubuntu 22.04's bubblewrap, 0.6.1: the real one, without the later options."""

import shutil
from pathlib import Path

# Those that came in 0.7.0 or later.
LATER_OPTIONS = (
    "--size|--disable-userns|--assert-userns-disabled|--argv0|--bind-fd|--ro-bind-fd|--level-prefix"
    "|--overlay|--overlay-src|--ro-overlay|--tmp-overlay|--not-a-security-boundary"
)

WRAPPER = """#!/bin/sh
for word; do
    case $word in
    --) break ;;
    --help) {real} --help | {grep} -v -E -e '({options}) '; exit ;;
    --version) echo bubblewrap 0.6.1; exit ;;
    {options}) echo "bwrap: Unknown option $word" >&2; exit 1 ;;
    esac
done
exec {real} "$@"
"""


def install(folder):
    """Writes a `bwrap` there, and returns the folder, which goes first on PATH."""
    folder.mkdir(exist_ok=True)
    tools = {"real": shutil.which("bwrap"), "grep": shutil.which("grep")}
    wrapper = Path(folder, "bwrap")
    wrapper.write_text(WRAPPER.format(options=LATER_OPTIONS, **tools))
    wrapper.chmod(0o755)
    return folder
