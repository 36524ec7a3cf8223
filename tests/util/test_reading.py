import pytest

from sandbox import SandboxError
from sandbox.util.files import read_text, read_utf8


@pytest.mark.parametrize("read", [read_text, read_utf8])
@pytest.mark.parametrize(
    "content, problem",
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n", "empty"),
        (b'"caf\xe9"', "not UTF-8"),
        (b"x" * 99, "limited"),
    ],
)
def test_a_file_that_is_no_text_is_refused(tmp_path, read, content, problem):
    (path := tmp_path / "save.json").write_bytes(content)
    with pytest.raises(SandboxError, match=problem):
        read(path, 50)


def test_a_byte_order_mark_is_dropped(tmp_path):
    (path := tmp_path / "save.json").write_text('"café"', encoding="utf-8-sig")
    assert read_utf8(path, 50).decode() == read_text(path, 50) == '"café"'
