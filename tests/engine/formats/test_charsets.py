import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardpit_engine.formats.charsets import decode

WESTERN = [
    "Élève Première",
    "Zoë O\u2019Neill",
    "José Núñez",
    "Søren Ærø",
    "Šárka Žák",
    "Ñ À",
    "Ève",
]
OTHERS = ["学生", "Иван Петров", "Łukasz Żółć", "Nguyễn Thị Ánh", "♠ ♥ ♦ ♣", "🂡🂢", "Δ≤β→π"]
FILES = [
    "username,name\r\nab,{}",
    "name\n{}\n",
    "from cardpit import Bot\n# {}\n",
    '%Content-type: text/x-pbn; charset=ISO-8859-1\n[West "{}"]\n',
]


def misread(names, encoding):
    texts = [file.format(name) + pad for file in FILES for name in names for pad in ("", " ")]
    return [text for text in texts if decode(text.encode(encoding)).text != text]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_short_file_in_unicode_is_read_as_written(encoding):
    assert misread(WESTERN + OTHERS, encoding) == []


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
def test_a_short_file_with_no_byte_order_mark_is_read_as_written(encoding):
    assert misread(WESTERN, encoding) == []


@settings(max_examples=200)
@given(st.sampled_from(FILES), st.text(st.characters(exclude_categories=["C"]), max_size=20))
def test_any_printable_utf8_is_read_as_utf8(file, name):
    assert decode(file.format(name).encode()).text == file.format(name)
