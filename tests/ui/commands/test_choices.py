"""Choices after a file's name, on the command line."""

import csv
from pathlib import Path

from sandbox.ui.commands.sweep import sweep

PICTURE = Path(__file__).parents[2] / "worlds/maze/files/viridis_imshow.png"


def test_a_sweep_tells_a_choice_from_the_name_of_a_treatment(tmp_path):
    sources = [f"{PICTURE}#walls=light", f"inverted={PICTURE}#walls=dark"]
    sweep(sources, seeds="1", steps=1, out=tmp_path / "sweep", jobs=1)
    with (tmp_path / "sweep/runs.csv").open(encoding="utf-8-sig") as file:
        assert [row["shortest"] for row in csv.DictReader(file)] == ["36", "20"]
