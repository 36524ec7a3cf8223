"""A row of a table that the kernels cannot handle fails at import."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sandbox.worlds import islands

VENOM = 'VENOM = GENES.add(BodyGene("venom", 0, 9, "", usual=0, weight=1, epithets=("a", "b")%s))'
GENES_END, FOODS_END = "\nGENE_NAMES =", "\nFOOD_COUNT ="
WORDS_END = "\nfor _term in"


@pytest.mark.parametrize(
    ("file", "before", "row", "message"),
    [
        ("genes", GENES_END, VENOM % "", "venom needs a switch"),
        ("genes", GENES_END, VENOM % ', switch="seasons"', "parameter with `added`"),
        ("words", WORDS_END, 'SENSES.add(Term("sick", ""))', "'sick' needs a switch"),
        ("words", WORDS_END, 'SENSES.add(Term("sick", "", "year_start"))', "branch for SICK"),
        ("words", WORDS_END, 'VERBS.add(Term("sting X", "", "year_start"))', "branch for STING"),
        ("words", WORDS_END, 'TARGETS.add(Term("nest", "", "year_start"))', "branch for NEST"),
        ("foods", FOODS_END, 'FOODS.add(Food("nectar", GRAZER, ""))', "branch for NECTAR"),
    ],
)
def test_a_row_with_no_switch_or_no_branch_is_named_at_import(tmp_path, file, before, row, message):
    copy = shutil.copytree(Path(islands.__file__).parent, tmp_path / "grown")
    path = copy / "model" / f"{file}.py"
    path.write_text(path.read_text("utf-8").replace(before, f"\n{row}{before}"), "utf-8")
    command = [sys.executable, "-c", "import grown.rules.deciding"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert message in result.stderr.splitlines()[-1]
