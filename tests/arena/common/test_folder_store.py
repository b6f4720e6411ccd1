import errno

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from tests.arena.factories import stored_files


def test_a_file_is_stored_whole_or_not_at_all(settings):
    class Interrupted(ContentFile):
        def chunks(self):
            yield b"half"
            raise OSError(errno.ENOSPC, "No space left on device")

    for text in (b"first", b"second"):
        assert default_storage.save("a/b", ContentFile(text)) == "a/b"
    with pytest.raises(OSError, match="No space"):
        default_storage.save("a/b", Interrupted(b""))
    (file,) = stored_files(settings)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"second", 0o600)
