from typing import NamedTuple

import pytest

from sandbox.ui.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch, qapp):
    """Runs a command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def cli(command, *more):
        with pytest.raises(SystemExit) as ended:
            main([*command.split(), *map(str, more)])
        return Result(ended.value.code, *capsys.readouterr())

    return cli
