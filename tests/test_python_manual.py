import doctest
from pathlib import Path

import pytest

import sandbox

PAGE = Path(__file__).parents[1] / "docs" / "research" / "python.md"
RELEASED = Path(__file__).parent / "frozen" / "python-examples-0.2.txt"


@pytest.mark.parametrize("page", [PAGE, RELEASED], ids=["present", "released"])
def test_the_python_examples_run_as_written(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried > 0
    assert failed == 0


def test_every_public_name_is_on_the_page():
    members = [name for kind in (sandbox.Run, sandbox.Results) for name in vars(kind)]
    public = [name for name in (*sandbox.__all__, *members) if not name.startswith("_")]
    text = PAGE.read_text(encoding="utf-8").replace("sandbox.", "`")
    assert [name for name in public if f"`{name}" not in text] == []
