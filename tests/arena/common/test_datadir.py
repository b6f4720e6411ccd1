import pytest
from django.core.exceptions import ImproperlyConfigured

from cardpit_arena.common import datadir


def test_a_data_folder_that_cannot_be_made_names_the_setting(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ImproperlyConfigured, match="CARDPIT_DATA_DIR"):
        datadir.prepare(tmp_path / "file" / "data")
