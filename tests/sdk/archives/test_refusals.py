"""What is refused, and what its author is told."""

import bz2
import gzip
import io
import lzma
import random
import stat
import struct
import tarfile
import tracemalloc
import zipfile

import pytest

from cardpit.archives.limits import MB, Meter
from cardpit.packing import MAX_FILES, MAX_PACKED, MAX_UNPACKED, BadUpload, pack_upload
from tests.sdk.packing.uploads import (
    BOT,
    either_archive,
    files_in,
    pack,
    refusal,
    tar_header,
    tar_of,
    zip_header,
    zip_of,
)

ZIP_ENTRY = b"PK\x01\x02"
FLAGS_AT, PACKED_SIZE_AT, SIZE_AT = 8, 20, 24


def with_last_entry_field(data, offset, field):
    start = data.rindex(ZIP_ENTRY) + offset
    return data[:start] + field + data[start + len(field) :]


def frugal_refusal(data):
    tracemalloc.start()
    try:
        message = refusal(data)
        assert tracemalloc.get_traced_memory()[1] < 2 * len(data) + 4 * MB
    finally:
        tracemalloc.stop()
    return message


def gzipped_zeros(size):
    return gzip.compress(bytes(MB)) * (size // MB)


@either_archive
@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["../x.py"], "outside"),
        (["a\\..\\..\\x"], "outside"),
        ([".git/../../x"], "outside"),
        (["/tmp/x"], "absolute"),
        (["\\\\server\\share\\x"], "absolute"),
        (["C:\\x"], "absolute"),
        (["./c:x"], "absolute"),
        (["./bot.py"], "twice"),
        (["\u00e9", "e\u0301"], "twice"),
        (["bot.py/x"], "both a file and a folder"),
        (["bot.py/"], "both a file and a folder"),
        (["cardpit.toml/x"], "both a file and a folder"),
        (["a\x1b[2Jb"], "control character"),
        (["a\nb"], "control character"),
        (["é" * 128], "too long"),
        (["x" * 60_000], "too long"),
        (["/".join(["x" * 200] * 3)], "too long"),
        (["a/" * 40 + "x"], "deep"),
        (["."], "no name"),
    ],
)
def test_bad_paths(archive_of, names, words):
    message = refusal(archive_of({"bot.py": BOT} | dict.fromkeys(names, b"")))
    assert words in message
    assert message.isprintable()
    assert len(message) < 300


def test_a_nul_does_not_cut_a_name_short():
    assert "control" in refusal(zip_of({"bot.py#x": BOT}).replace(b"py#x", b"py\0x"))


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        (tarfile.SYMTYPE, "symbolic link"),
        (tarfile.LNKTYPE, "hard link"),
        (tarfile.CHRTYPE, "device"),
        (tarfile.FIFOTYPE, "device"),
    ],
)
def test_links_and_devices_in_a_tar_unless_left_out(kind, words):
    def holding(name):
        link = tar_header(name, type=kind, linkname="bot.py")
        return tar_of({link: b"", "bot.py": BOT, "env/pyvenv.cfg": b""})

    assert words in refusal(holding("odds"))
    assert files_in(pack(holding("env/bin/python"))) == {"bot.py": BOT}
    assert files_in(pack(holding(".git/hooks/x"))) == {"bot.py": BOT}


@pytest.mark.parametrize(("mode", "words"), [(stat.S_IFLNK, "link"), (stat.S_IFBLK, "device")])
def test_links_and_devices_in_a_zip(mode, words):
    header = zip_header("odds", external_attr=mode << 16)
    assert words in refusal(zip_of({"bot.py": BOT, header: b"bot.py"}))


@pytest.mark.parametrize(
    ("data", "name", "words"),
    [
        (b"", "bot.py", "empty"),
        (b"\xef\xbb\xbf \r\n", "bot.py", "empty"),
        (zip_of({}), "bot.zip", "empty"),
        (tar_of({}), "bot.tgz", "empty"),
        (b"Rar!\x1a\x07\x01\x00", "bot.zip", "RAR"),
        (b"7z\xbc\xaf\x27\x1c", "bot.py", "7z"),
        (bz2.compress(BOT), "bot", "bzip2"),
        (lzma.compress(BOT), "bot", "xz"),
        (gzip.compress(BOT), "bot.py.gz", "no tar"),
        (b'{\n "cells": []}', "bot.py", "notebook"),
        (b"\n<!DOCTYPE html>", "bot.py", "web page"),
        (b"{\\rtf1\\ansi", "bot.py", "rich text"),
        (b"\x7fELF\x02\x01\x01\x00", "bot.py", "binary"),
        (b"Not found", "bot.zip", "damaged"),
        (b"puts 1", "bot.rb", "no runtime here"),
        (zip_of({"bot.py": BOT}, zipfile.ZIP_BZIP2), "bot.zip", "compression"),
        (zip_of({"bot.py": BOT}, zipfile.ZIP_LZMA), "bot.zip", "compression"),
        (with_last_entry_field(zip_of({"bot.py": BOT}), FLAGS_AT, b"\1"), "bot.zip", "password"),
        (zip_of({"inner.zip": b""}), "bot.zip", "nothing to run here, only `inner.zip`"),
        (zip_of({"a.py": BOT, "b.py": BOT}), "bot.zip", "`a.py`, `b.py`"),
        (zip_of({"a/bot.py": BOT, "b/bot.py": BOT}), "bot.zip", "more than one bot"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_bot(data, name, words):
    assert words in refusal(data, name)


@either_archive
def test_an_archive_cut_anywhere_is_damaged(archive_of):
    data = archive_of({"bot.py": BOT, "odds.bin": random.Random(1).randbytes(600)})
    for length in range(4, len(data)):
        assert "damaged" in refusal(data[:length])


def test_a_plain_tar_never_quietly_loses_its_last_files():
    data = tar_of({"bot.py": BOT, "odds.bin": b"x" * 600}, "w")
    for length in (300, 512, 600, 1024, 1300, 2000):
        assert "damaged" in refusal(data[:length])
    assert "damaged" in refusal(data.replace(b"odds.bin", b"adds.bin"))
    assert "damaged" in refusal(data[:1024] + bytes(512) + data[1536:])


def test_checksums_are_checked():
    assert "damaged" in refusal(zip_of({"bot.py": BOT}, 0).replace(b"First", b"Worst"))
    tar = gzip.compress(tar_of({"bot.py": BOT}, "w"), compresslevel=0)
    assert "damaged" in refusal(tar.replace(b"First", b"Worst"))


def test_reading_stops_at_the_packed_limit():
    file = io.BytesIO(b"#" * (MAX_PACKED + 2 * MB))
    with pytest.raises(BadUpload, match="50 MB"):
        pack_upload(file, "bot.py")
    assert file.tell() < MAX_PACKED + MB


def test_a_zip_past_the_unpacked_limit_whether_or_not_it_admits_it():
    data = zip_of({"bot.py": BOT, "zeros": bytes(MAX_UNPACKED)})
    assert "200 MB" in frugal_refusal(data)
    assert "damaged" in frugal_refusal(with_last_entry_field(data, SIZE_AT, struct.pack("<I", 9)))


def test_real_bytes_are_counted_across_files():
    meter = Meter(limit=5)
    assert list(meter.count([b"abc", b"de"])) == [b"abc", b"de"]
    with pytest.raises(BadUpload, match="over the limit"):
        list(meter.count([b"f"]))


def test_a_gzip_bomb():
    header = gzip.compress(tar_header("bot.py", size=4000 * MB).tobuf())
    assert "200 MB" in frugal_refusal(header + gzipped_zeros(4000 * MB))


@pytest.mark.parametrize("kind", [tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.GNUTYPE_LONGNAME])
def test_a_huge_tar_header(kind):
    header = gzip.compress(tar_header("x", type=kind, size=20 * MB).tobuf())
    assert "headers are too large" in frugal_refusal(header + gzipped_zeros(21 * MB))


def test_a_huge_zip_directory():
    data = zip_of({"bot.py": BOT})
    start, end = data.index(ZIP_ENTRY), data.index(b"PK\x05\x06")
    directory = data[start:end] * 400_000
    ending = data[end : end + 12] + struct.pack("<I", len(directory)) + data[end + 16 :]
    assert "too many files" in frugal_refusal(data[:start] + directory + ending)


def test_zip_entries_that_overlap():
    data = zip_of({"bot.py": BOT, "odds": b""})
    overlapping = with_last_entry_field(data, PACKED_SIZE_AT, struct.pack("<I", len(data)))
    assert "more data than it holds" in refusal(overlapping)


def test_the_file_limit_counts_neither_clutter_nor_the_manifest():
    files = {"bot.py": BOT, ".git/HEAD": b""} | {str(n): b"" for n in range(MAX_FILES - 1)}
    package = pack(zip_of(files, 0))
    assert pack(package.data).sha256 == package.sha256
    assert "10,000" in refusal(zip_of(files | {"one more": b""}, 0))


@pytest.mark.slow
def test_a_tar_of_endless_folders():
    assert "too many files" in refusal(gzip.compress(tar_header("a/").tobuf() * 60_000))


@pytest.mark.slow
def test_the_canonical_zip_must_fit_the_packed_limit_too():
    noise = random.Random(1).randbytes(8000)
    data = tar_of({"bot.py": BOT} | {str(n): noise for n in range(7000)})
    assert len(data) < MAX_PACKED
    assert "50 MB" in refusal(data)
