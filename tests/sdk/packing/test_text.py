import pytest

from cardpit.archives.messages import Notes
from cardpit.packing.text import is_text, tidy_text

COMMENTS = {
    "gbk": "出最大的牌，如果没有就随便出",  # noqa: RUF001
    "shift_jis": "手札の中で一番強いカードを出す",
    "euc_kr": "가장 높은 카드를 낸다",
    "cp866": "ходим с самой старшей карты",  # noqa: RUF001
    "koi8_r": "ходим с самой старшей карты",  # noqa: RUF001
    "cp437": "╔══╗ größte Karte ╚══╝",
}


@pytest.mark.parametrize("encoding", COMMENTS)
@pytest.mark.parametrize("pad", ["", " "])
def test_a_coding_line_wins(encoding, pad):
    source = f"# coding: {encoding}\n{f'# {COMMENTS[encoding]}' * 4}\nimport cardpit{pad}\n"
    data, notes = source.encode(encoding), Notes()
    assert is_text(data)
    assert (tidy_text(data, "bot.py", notes), notes.sentences()) == (data, ())


def test_notes_name_the_encoding_before_the_line_ends():
    notes = Notes()
    assert tidy_text("# é\r\n".encode("utf-16"), "bot.py", notes) == "# é\n".encode()
    assert [note.split()[0] for note in notes.sentences()] == ["Converted", "Changed"]
