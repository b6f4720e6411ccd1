"""The viewer and a file's every table as one web page, which loads nothing from anywhere."""

import gzip
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import BinaryIO

import orjson

from cardpit.viewer import replays
from cardpit.viewer.replays import Json
from cardpit_engine.errors import BadRecord, BadSetup
from cardpit_engine.formats.files import FileFormat, format_of, read_tables
from cardpit_engine.formats.played import reading_fields
from cardpit_engine.formats.text import one_line
from cardpit_engine.matches.records import read_record

STATIC = Path(__file__).parent / "static"
ENTRY = "standalone.js"
STYLES = ("table/table.css", "viewer.css", "standalone.css")

_IMPORT = re.compile(r"""^((?:import|export)\b[^;"']*?)["'](\.\.?/[^"']+)["']""", re.MULTILINE)

_HEAD = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Cardpit</title>
<style>{style}</style>
<script type="importmap">{imports}</script>
<script type="module">{start}</script>
</head>
<body>
<main>
<h1><bdi>{title}</bdi></h1>
<div id="viewer"><noscript>The viewer needs JavaScript.</noscript></div>
</main>
"""


def write_page(file: BinaryIO, name: str, out: BinaryIO, *, table: int | None = None) -> list[str]:
    """Write the page for a record, PHH or PBN file called `name`, or for one `table` of it.

    Returns what is wrong with single hands or boards, which are shown as far as they are sound.
    Raises BadRecord if the file is damaged or holds nothing to show, and BadSetup if it has no
    such table.
    """
    source = _Source(file, format_of(file, name))
    out.write(_head(one_line(name).encode(errors="replace").decode()).encode())
    indexes = []
    for index, reel in source.reels(table):
        indexes.append(index)
        out.write(_block(f"reel-{index}", reel))
    noun = source.kind.value
    if not indexes and table is not None and not source.errors:
        raise BadSetup(f"there is no {noun} {table}; the file has {source.count:,}, counted from 0")
    if not indexes:
        raise BadRecord(source.errors[0] if source.errors else f"the file has no {noun} to show")
    for key, stage in source.stages.items():
        out.write(_block(f"stage-{key}", stage))
    out.write(_block("programme", replays.programme(indexes, noun, source.result)))
    out.write(b"</body>\n</html>\n")
    return source.errors


class _Source:
    """A file's reels, one at a time. Each names its stage, which many may share."""

    def __init__(self, file: BinaryIO, kind: FileFormat) -> None:
        self.file, self.kind = file, kind
        self.stages: dict[str, Json] = {}
        self.result: Json = {}
        self.errors: list[str] = []
        self.count = 0

    def reels(self, only: int | None) -> Iterator[tuple[int, Json]]:
        return self._tables(only) if self.kind is FileFormat.RECORD else self._hands(only)

    def _tables(self, only: int | None) -> Iterator[tuple[int, Json]]:
        # The faults are in the last line, and the tables are too many to keep until then.
        for line in read_record(self.file):
            self.result = line
        self.file.seek(0)
        lines = read_record(self.file)
        header = next(lines)
        try:
            self.stages["match"] = replays.recorded_stage(header)
        except BadSetup as why:
            raise BadRecord(str(why)) from None
        for table in (line for line in lines if line.get("kind") == "table"):
            self.count += 1
            with reading_fields():
                index = int(table["index"])
            if only in (None, index):
                yield index, replays.recorded_reel(header, self.result, table) | {"stage": "match"}

    def _hands(self, only: int | None) -> Iterator[tuple[int, Json]]:
        for played in read_tables(self.file, self.kind):
            if played.index is None:
                raise BadRecord(played.error)
            self.count += 1
            if only not in (None, played.index):
                continue
            if played.error:
                self.errors.append(f"{self.kind.value} {played.index}: {played.error}")
            if played.game and played.events:
                seats = len(played.players)
                if (key := f"{played.game}-{seats}") not in self.stages:
                    self.stages[key] = replays.stage(played.game, seats, {})
                yield played.index, replays.played_reel(played) | {"stage": key}


def _head(title: str) -> str:
    style = "\n".join((STATIC / name).read_text(encoding="utf-8") for name in STYLES)
    modules: dict[str, str] = {}
    _gather(ENTRY, modules)
    imports, start = orjson.dumps({"imports": modules}).decode(), f'import "{ENTRY}";'
    policy = (
        f"default-src 'none'; script-src data: {_hash(imports)} {_hash(start)}; "
        f"style-src {_hash(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    return _HEAD.format(
        policy=policy, title=escape(title), style=style, imports=imports, start=start
    )


def _gather(name: str, modules: dict[str, str]) -> None:
    """Each module becomes a data: address. That has no folder, so imports go by bare names."""

    def by_name(found: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))
        if imported not in modules:
            _gather(imported, modules)
        return f'{found[1]}"{imported}"'

    modules[name] = ""
    source = _IMPORT.sub(by_name, (STATIC / name).read_text(encoding="utf-8"))
    modules[name] = f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"


def _block(name: str, data: Json) -> bytes:
    """Compressed, and in base64, where nobody's text can end the element."""
    packed = b64encode(gzip.compress(orjson.dumps(data), compresslevel=6, mtime=0))
    return b'<script type="application/gzip" id="%b">%b</script>\n' % (name.encode(), packed)


def _hash(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"
