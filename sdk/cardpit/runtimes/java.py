"""Reads from a jar where it starts, and which Java it was compiled for."""

import re
from collections.abc import Sequence

from cardpit.archives.limits import CHUNK, MAX_PACKED, too_big_packed
from cardpit.archives.members import Member
from cardpit.archives.messages import BadUpload, quoted
from cardpit.archives.paths import MANIFEST
from cardpit.archives.zips import list_zip

CLASS_MAGIC = b"\xca\xfe\xba\xbe"
JAR_MANIFEST = "META-INF/MANIFEST.MF"
JAVA_0 = 44  # a class file's version, less this, is its Java release


def is_jar(members: Sequence[Member], filename: str) -> bool:
    """A jar is a zip too, but it is the bot's one file and not a folder of them."""
    names = {member.name for member in members}
    if not any(name.endswith(".class") for name in names):
        return False
    by_content = JAR_MANIFEST in names and names.isdisjoint([MANIFEST, "bot.py"])
    return by_content or filename.lower().endswith(".jar")


def check_jar(file: Member, path: str, main_class: str | None) -> str:
    """Refuses a jar that could not start, and returns the Java release that it needs, if known."""
    if file.size > MAX_PACKED:
        raise too_big_packed()
    try:
        members = {member.name: member for member in list_zip(file.head(MAX_PACKED))}
        headers = _headers(members.get(JAR_MANIFEST))
        main = main_class or headers.get("main-class", "")
        compiled = members.get(f"{main.replace('.', '/')}.class")
        head = compiled.head(8) if compiled else b""
    except BadUpload as error:
        raise BadUpload(f"{quoted(path)} cannot be read as a jar. {error}") from error
    if not main:
        raise BadUpload(
            f"{quoted(path)} has no Main-Class. Build it with `jar --main-class`, or name the "
            f'class in a {MANIFEST}, like `entry = "bot.jar:com.example.Main"`.'
        )
    if not compiled and "class-path" not in headers:
        raise BadUpload(f"{quoted(path)} starts at {quoted(main)}, but holds no such class.")
    release = int.from_bytes(head[6:]) - JAVA_0
    return str(release) if head.startswith(CLASS_MAGIC) and release > 0 else ""


def _headers(manifest: Member | None) -> dict[str, str]:
    """A line that begins with a space continues the one before, even within a character."""
    data = re.sub(rb"(?:\r\n|\r|\n) ", b"", manifest.head(CHUNK) if manifest else b"")
    lines = (line.decode(errors="replace").partition(":") for line in data.splitlines())
    return {name.lower(): value.strip() for name, _, value in lines}
