"""Archives that are unsafe, damaged or too large are refused with the reason."""

import gzip
import random
import stat
import struct
import tarfile
import tracemalloc
import zipfile

import pytest

from cardpit.archives.limits import MB, SizeLimit
from cardpit.packing import MAX_UNPACKED, BadUpload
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


def refusal_in_little_memory(data):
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
    def tar_with_link(name):
        link = tar_header(name, type=kind, linkname="bot.py")
        return tar_of({link: b"", "bot.py": BOT, "env/pyvenv.cfg": b""})

    assert words in refusal(tar_with_link("odds"))
    assert files_in(pack(tar_with_link("env/bin/python"))) == {"bot.py": BOT}
    assert files_in(pack(tar_with_link(".git/hooks/x"))) == {"bot.py": BOT}


@pytest.mark.parametrize(("mode", "words"), [(stat.S_IFLNK, "link"), (stat.S_IFBLK, "device")])
def test_links_and_devices_in_a_zip(mode, words):
    header = zip_header("odds", external_attr=mode << 16)
    assert words in refusal(zip_of({"bot.py": BOT, header: b"bot.py"}))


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


def test_a_zip_past_the_unpacked_limit_whether_or_not_it_admits_it():
    data = zip_of({"bot.py": BOT, "zeros": bytes(MAX_UNPACKED)})
    assert "200 MB" in refusal_in_little_memory(data)
    assert "damaged" in refusal_in_little_memory(
        with_last_entry_field(data, SIZE_AT, struct.pack("<I", 9))
    )


def test_real_bytes_are_counted_across_files():
    size_limit = SizeLimit(limit=5)
    assert list(size_limit.enforce([b"abc", b"de"])) == [b"abc", b"de"]
    with pytest.raises(BadUpload, match="over the limit"):
        list(size_limit.enforce([b"f"]))


def test_a_gzip_bomb():
    header = gzip.compress(tar_header("bot.py", size=4000 * MB).tobuf())
    assert "200 MB" in refusal_in_little_memory(header + gzipped_zeros(4000 * MB))


@pytest.mark.parametrize("kind", [tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.GNUTYPE_LONGNAME])
def test_a_huge_tar_header(kind):
    header = gzip.compress(tar_header("x", type=kind, size=20 * MB).tobuf())
    assert "headers are too large" in refusal_in_little_memory(header + gzipped_zeros(21 * MB))


def test_a_huge_zip_directory():
    data = zip_of({"bot.py": BOT})
    start, end = data.index(ZIP_ENTRY), data.index(b"PK\x05\x06")
    directory = data[start:end] * 400_000
    ending = data[end : end + 12] + struct.pack("<I", len(directory)) + data[end + 16 :]
    assert "too many files" in refusal_in_little_memory(data[:start] + directory + ending)


def test_zip_entries_that_overlap():
    data = zip_of({"bot.py": BOT, "odds": b""})
    overlapping = with_last_entry_field(data, PACKED_SIZE_AT, struct.pack("<I", len(data)))
    assert "more data than it holds" in refusal(overlapping)


@pytest.mark.slow
def test_a_tar_of_endless_folders():
    assert "too many files" in refusal(gzip.compress(tar_header("a/").tobuf() * 60_000))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (zip_of({"bot.py": BOT}, zipfile.ZIP_BZIP2), "compression"),
        (zip_of({"bot.py": BOT}, zipfile.ZIP_LZMA), "compression"),
        (with_last_entry_field(zip_of({"bot.py": BOT}), FLAGS_AT, b"\1"), "password"),
    ],
    ids=["bzip2", "lzma", "encrypted"],
)
def test_a_zip_with_an_unsupported_feature(data, words):
    assert words in refusal(data, "bot.zip")
