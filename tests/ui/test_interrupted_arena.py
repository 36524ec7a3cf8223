import csv
import signal
import time

import pytest
import typer

from sandbox.analysis.contests.arena import Arena
from sandbox.ui.commands.arena import arena
from sandbox.util.files import resource


def test_an_interrupted_arena_keeps_its_finished_bouts(tmp_path, monkeypatch, capsys):
    bout = Arena.bout

    def interrupted(self, seed, progress):
        if seed == 3:
            signal.raise_signal(signal.SIGINT)
            for _ in range(3_000):  # until the request to stop arrives
                progress(0, 1)
                time.sleep(0.01)
        return bout(self, seed, progress)

    monkeypatch.setattr(Arena, "bout", interrupted)
    genome = resource("genomes", "biots", "herbivore.genome")
    with pytest.raises(typer.Exit) as exit:
        arena("biots", [genome, genome], steps=5, csv=(path := tmp_path / "bouts.csv"))
    assert exit.value.exit_code == 130
    assert [row["seed"] for row in csv.DictReader(path.read_text("utf-8").splitlines())] == list(
        "1122"
    )
    assert "after 2 of 10 bouts" in capsys.readouterr().err
