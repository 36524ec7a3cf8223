"""The worked studies run as written. Each page asserts what theory expects of it."""

import re

import pytest

from tests.support.examples import FOLDER, blocks


@pytest.mark.parametrize("page", sorted(path.stem for path in FOLDER.glob("*.md")))
def test_a_worked_study_agrees_with_theory_and_uses_only_public_names(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(blocks(page))
    assert "\nassert " in code
    assert not re.search(r"\._|from sandbox|import sandbox\.", code)
    exec(compile(code, page, "exec"), {})
