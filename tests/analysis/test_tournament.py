import json

import pandas as pd
import pytest

from sandbox.analysis.contests.arena import MAX_SIDES, Bout
from sandbox.analysis.contests.tournament import Tournament
from sandbox.storage.genomefile import GenomeFile
from sandbox.ui.cli import main
from tests.support.tournament import hand_in


@pytest.mark.parametrize("count", [1, 8, 9, 17, 35])
def test_everyone_plays_once_a_seed_in_heats_of_one_size(count):
    tournament = Tournament([GenomeFile("")] * count)
    heats = tournament.heats(1)
    assert {entry for heat in heats for entry in heat} == set(range(count))
    assert {len(set(heat)) for heat in heats} == {tournament.heat_size}
    assert tournament.heat_size <= MAX_SIDES
    assert (heats != tournament.heats(2)) == (count > MAX_SIDES)
    bouts = [Bout(1, 9, (1,) * len(heat), (1 / len(heat),) * len(heat), False) for heat in heats]
    assert {share.wins + share.ties for share in tournament.results([bouts])} == {1}


def test_a_folder_is_ranked_and_its_bad_files_are_named(tmp_path, capsys):
    folder, table = hand_in(tmp_path), tmp_path / "bouts.csv"
    with pytest.raises(SystemExit) as ended:
        main(
            ["arena", "biots", str(folder), "--seeds=2", "--steps=300", "--json", f"--csv={table}"]
        )
    out, err = capsys.readouterr()
    sides = json.loads(out)["sides"]
    assert not ended.value.code
    assert len({side["name"] for side in sides}) == 10
    assert [side["name"] for side in sides if side["wins"] == 2] == ["=<b>Forager"]
    assert "Left out typo.genome: line 1: unknown action" in err
    assert "Left out essay.docx: it is not a .genome file" in err
    assert "'=<b>Forager" in set(pd.read_csv(table)["name"])
