"""Whatever is uploaded, it is either refused in plain words or gives a package that works."""

import gzip
import re
import struct
import tarfile
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from cardpit.archives.paths import MANIFEST
from cardpit.packing import BadUpload, read_manifest, unpack
from tests import slices
from tests.resource_limits import MB, within_limits
from tests.sdk.packing.uploads import BOT, elf, jar_of, pack, tar_header, tar_of, zip_of

FILES = {
    "shark/cardpit.toml": b'entry = "src/main.py:First"\r\nruntime = "python"\r\n',
    "shark/src/main.py": BOT.decode().encode("utf-16"),
    f"shark/{'é' * 60}.py": b"# coding: latin-1\n",
}
TARS = [tar_of(FILES, "w", format=form) for form in (tarfile.PAX_FORMAT, tarfile.GNU_FORMAT)]
NODE_FILES = {
    "package.json": b'{"main": "./src/a", "dependencies": {"odds": "1"}}',
    "src/a.js": "// é\r\n".encode("utf-16"),
}
JAVA_FILES = {"cardpit.toml": b'entry = "a.jar:shark.Main"\nruntime = "java"', "a.jar": jar_of()}
PATH_PIECES = [
    *("/", "\\", ".", "..", "a", "C:", "e\u0301", '"', "bot.py", "cardpit.toml", ".git"),
    *("bot", ".js", ".JS", ".jar", "node_modules/", "package.json"),
]


@st.composite
def mutated(draw, *originals):
    data = bytearray(draw(st.sampled_from(originals)))
    rng = draw(st.randoms(use_true_random=True))
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data.rstrip(b"\0")) + 1)
        patch = rng.choice([rng.randbytes(1), b"\0", b"\xff" * 4, b"9", b"-", b"x", b"L", b""])
        data[start : start + (len(patch) or rng.randint(1, 20))] = patch
    return bytes(data)


def with_repaired_checksums(tar):
    """Recomputes each header's checksum, so that a mutated header is parsed and not rejected."""
    data = bytearray(tar)
    for start in range(0, len(data) - 512, 512):
        if data[start + 257 : start + 262] == b"ustar":
            data[start + 148 : start + 156] = b" " * 8
            data[start + 148 : start + 156] = b"%06o\0 " % sum(data[start : start + 512])
    return bytes(data)


paths = st.lists(st.sampled_from(PATH_PIECES), min_size=1, max_size=4).map("".join)
uploads = st.one_of(
    mutated(zip_of(FILES), zip_of(FILES, compression=0)),
    mutated(gzip.compress(TARS[0], mtime=0), *FILES.values()),
    mutated(*TARS).map(with_repaired_checksums),
    mutated(jar_of(), elf()),
    *(
        st.fixed_dictionaries(
            {name: mutated(data) | st.just(data) for name, data in files.items()}
        ).map(zip_of)
        for files in (FILES, NODE_FILES, JAVA_FILES)
    ),
    st.dictionaries(paths, st.sampled_from([BOT, elf(), jar_of()]), min_size=1, max_size=4).map(
        zip_of
    ),
)


def test_only_bad_upload_escapes(thorough):
    outcomes = set()

    @settings(max_examples=20_000 if thorough else 800)
    @given(uploads, st.text(max_size=5))
    def check(data, filename):
        with within_limits(memory=30 * MB, cpu_seconds=5):
            try:
                package = pack(data, filename)
            except BadUpload as error:
                outcomes.add("refused")
                words = str(error)
            else:
                outcomes.add(package.runtime)
                words = " ".join(package.notes)
                assert_usable(package)
        assert words.isprintable()

    check()
    assert outcomes == {"python", "node", "java", "native", "refused"}


ZEROS = gzip.compress(bytes(MB))
NAMES = st.sampled_from(["bot.py", "bot.js", "bot.jar", "bot", "cardpit.toml", "package.json"])


def tar_bomb(name, kind, megabytes):
    header = tar_header(name, type=kind, size=megabytes * MB).tobuf(tarfile.GNU_FORMAT)
    return gzip.compress(header) + ZEROS * (megabytes + 1)


def zip_claiming(name, size):
    data = zip_of({name: BOT, "main.py": BOT})
    at = data.index(b"PK\1\2") + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


@pytest.mark.parametrize(
    "oversized",
    [
        # Each kind of header is read by other code, so none is left to chance.
        *(
            st.builds(tar_bomb, NAMES, st.just(kind), st.integers(201, 5000))
            for kind in (tarfile.REGTYPE, tarfile.XHDTYPE, tarfile.GNUTYPE_LONGNAME)
        ),
        st.builds(zip_claiming, NAMES.filter(MANIFEST.__ne__), st.integers(201 * MB, 2**32 - 2)),
        st.builds(
            lambda start, more: start.ljust(50 * MB + more, b"#"),
            st.sampled_from([BOT, elf(), jar_of(), ZEROS]),
            st.integers(1, MB),
        ),
    ],
    ids=["file inflates", "pax header inflates", "long name inflates", "claims", "is"],
)
def test_whatever_is_too_big_is_refused_quickly_in_little_memory(oversized, thorough):
    @seed(slices.name())  # it has few examples, so each commit tries others
    @settings(max_examples=60 if thorough else 6)
    @given(oversized)
    def check(data):
        with within_limits(memory=120 * MB, cpu_seconds=10), pytest.raises(BadUpload) as refusal:
            pack(data)
        assert re.search("over the limit|too large|cardpit.toml is over 8 KB", str(refusal.value))

    check()


def assert_usable(package):
    assert pack(package.data).data == package.data
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        assert unpack(package.data, folder) == read_manifest(folder)
        assert (folder / package.entry).is_file()
