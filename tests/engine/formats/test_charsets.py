import pytest
from hypothesis import given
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


@given(st.sampled_from(FILES), st.text(st.characters(exclude_categories=["C"]), max_size=20))
def test_any_printable_utf8_is_read_as_utf8(file, name):
    assert decode(file.format(name).encode()).text == file.format(name)


@given(st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=4000))
def test_utf8_that_looks_nothing_like_prose_is_still_utf8(packed):
    source = f"TABLE = '{packed}'\n"
    assert decode(source.encode()) == (source, "utf_8")


@pytest.mark.parametrize(
    "codes", [range(0x80, 0x100), range(0xE000, 0xEBB8), range(0x2000, 0x2BB8)]
)
def test_a_table_packed_into_a_string_is_read_as_written(codes):
    source = f"TABLE = '{''.join(map(chr, codes))}'\n"
    assert [decode((source + pad).encode()).text for pad in ("", " ")] == [source, source + " "]


@given(st.sampled_from(FILES), st.binary(min_size=1, max_size=60))
def test_bytes_of_an_unknown_encoding_never_spoil_the_ascii_around_them(file, name):
    before, after = file.split("{}")
    text = decode(before.encode() + name + b" " + after.encode()).text
    assert (text[: len(before)], text.endswith(f" {after}")) == (before, True)


def test_a_utf8_mark_before_windows_1252_is_dropped():
    assert decode(b"\xef\xbb\xbf# caf\xe9\n").text == "# café\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_no_mark_may_have_japanese_comments(encoding):
    source = "from cardpit import Bot\n# 手札の中で一番強いカードを出す\nclass A(Bot): pass\n"
    assert decode(source.encode(encoding)).text == source
