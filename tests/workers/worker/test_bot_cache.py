import os
from io import BytesIO
from pathlib import Path

import pytest

from cardpit_arena.lifecycle.uploads import upload_bot
from cardpit_workers.worker.bot_cache import BotCache, DamagedFile
from tests import bots


@pytest.fixture
def versions(owner):
    files = {name: BytesIO(bots.source(f"{name!r}").encode()) for name in "abc"}
    return [
        upload_bot(owner, name, ["hearts"], file, "bot.py").versions.get()
        for name, file in files.items()
    ]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cache"


def test_a_cached_bot_needs_no_store(versions, folder):
    stored = Path(versions[0].file.path)
    data = stored.read_bytes()
    assert BotCache(folder, 2**20).read(versions[0]) == data
    stored.unlink()
    assert BotCache(folder, 2**20).read(versions[0]) == data


def test_a_damaged_copy_is_fetched_again_and_a_damaged_original_is_never_kept(versions, folder):
    cache, (first, second, _) = BotCache(folder, 2**20), versions
    data = cache.read(first)
    (copy,) = folder.iterdir()
    copy.write_bytes(b"damaged")
    assert cache.read(first) == copy.read_bytes() == data
    Path(second.file.path).write_bytes(data)
    with pytest.raises(DamagedFile):
        cache.read(second)
    assert list(folder.iterdir()) == [copy]


def test_the_bot_that_has_gone_unused_longest_makes_room(versions, folder):
    first, second, third = versions
    cache = BotCache(folder, int(2.5 * first.file.size))
    for age, version in enumerate([first, second]):
        cache.read(version)
        os.utime(folder / f"{version.sha256}.zip", (age, age))
    cache.read(first)
    cache.read(third)
    assert {path.stem for path in folder.iterdir()} == {first.sha256, third.sha256}


def test_a_cache_that_cannot_be_written_is_done_without(versions, folder):
    folder.touch()
    assert BotCache(folder, 2**20).read(versions[0]) == Path(versions[0].file.path).read_bytes()
