import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import imageio_ffmpeg
import pandas as pd
import pytest
from PySide6.QtGui import QImage

import sandbox
from sandbox.catalog import LISTINGS
from sandbox.lab import task
from sandbox.ui.common.signals import STOPPING
from sandbox.util.files import resource
from tests.support.sweeps import PATIENCE, demiurge, is_writing_a_table, rows_of, wait_for
from tests.support.systems import press_ctrl_c

SWEEP = "sweep houses --vary selection=on,off --seeds 3 --steps 40 --set goal=33 --out out"
TOWN = "HHRH\nHHRH\nRRRH\nHHHH\n"


def words_in(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return [" ".join(each.text.split()) for each in texts]


def test_list_names_every_world_and_each_scenario_starts(cli):
    names = [line.split()[0] for line in cli("list").out.splitlines()]
    assert [name for name in names if "/" not in name] == list(LISTINGS)
    assert "houses/city" in names
    assert cli("run houses/city --steps 0").status == 0


def test_params_gives_default_range_and_meaning(cli):
    lines = cli("params Houses").out.splitlines()
    assert lines[0] == "width = 8  (1 to 64; needs a restart)"
    assert lines[1].startswith("    ")
    assert "diagonals = off  (on or off)" in lines


def test_run_prints_one_object_that_python_agrees_with(cli):
    result = cli("run maze --seed 3 --steps 1 --set columns=40 --json")
    run = sandbox.start("maze", 3, columns=40)
    run.advance(1)
    printed = json.loads(result.out)
    assert printed.pop("metrics") == run.metrics | {"path_length": None}
    assert printed == {
        "world": "maze",
        "seed": 3,
        "step": 1,
        "finished": False,
        "digest": run.digest,
        "best": run.best._asdict(),
    }


def test_a_run_with_no_seed_reports_the_one_it_picked(cli):
    first = json.loads(cli("run houses --steps 3 --json").out)
    assert json.loads(cli("run houses --steps 3 --json --seed", first["seed"]).out) == first


def test_steps_count_from_where_a_save_stands(cli):
    cli("run houses --seed 1 --steps 7 --save half.json")
    whole = cli("run houses --seed 1 --steps 12 --json").out
    assert cli("run half.json --steps 5 --json --csv rest.csv --every 5").out == whole
    assert pd.read_csv("rest.csv").step.tolist() == [7, 10, 12]


def test_a_maze_with_no_route_says_so(cli, tmp_path):
    (tmp_path / "walled.txt").write_text("S.#..\n..#..\n..#.T\n")
    result = cli("run walled.txt --seed 1 --steps 1 --json")
    assert "route" in result.err.lower()
    assert json.loads(result.out)["metrics"]["shortest"] == -1


def test_a_number_may_be_typed_as_the_app_writes_it(cli):
    assert json.loads(cli("run houses --seed 12,345 --steps 0 --json").out)["seed"] == 12_345


def test_nothing_is_suggested_for_a_name_that_is_like_none(cli):
    assert cli("run 5").err == "demiurge: unknown world or scenario '5'\n"


def test_a_score_on_a_random_board_names_the_seed_that_repeats_it():
    with pytest.warns(match="random board") as told:
        result = sandbox.score("maze", "ES" * 30)
    seed = int(re.search(r"seed (\d+)", str(told[0].message))[1])
    assert sandbox.score("maze", "ES" * 30, seed) == result


def test_score_prints_a_genome_s_figures(cli, tmp_path):
    (tmp_path / "town.txt").write_text(TOWN)
    assert json.loads(cli("score houses town.txt --json").out) == {"fitness": 9}
    assert cli("score houses town.txt --seed 1") == (0, "fitness  9\n", "")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("params hoses", "did you mean 'houses'"),
        ("run hoses", "did you mean 'houses'"),
        ("run gone.json", "no such file"),
        ("run town.json", "not a saved world"),
        ("run houses --set widht=3", "did you mean 'width'"),
        ("run houses --set width=0", "1 to 64"),
        ("run houses --set width", "KEY=VALUE"),
        ("run houses --set seed=3", "the seed is not a parameter"),
        ("rn houses", "unknown command 'rn'; did you mean 'run'"),
        ("run houses --steps 1,5", "not a whole number"),
        ("run houses --save a.txt", "is no name for a saved world"),
        ("run town.json --csv ./town.json", "is read by this command"),
        ("summary . --metric best --csv town.json", "is read by this command"),
        ("arena biots town.json --csv town.json", "is read by this command"),
        ("run houses --steps -1", "--steps"),
        ("run houses --steps many", "--steps"),
        ("run houses --seed -1", "seed"),
        ("run houses --csv a.csv --every 0", "--every"),
        ("run houses --csv a.csv --save nowhere/a.json", "cannot write nowhere/a.json"),
        ("run houses --csv a --phylogeny a", "the same file"),
        ("run houses --csv a.csv --plot a.pdf", ".png or .svg or .csv"),
        ("run houses --plot a.png --page fitnes", "There are: fitness"),
        ("run houses --page fitness", "goes with --plot"),
        ("run houses --video a.avi", ".mp4 or .gif"),
        ("run houses --video a.gif --steps 5000 --frame-every 1", "limited to 1,000 frames"),
        ("score houses gone.txt", "gone.txt"),
        ("score ice town.json", "town.json: line"),
        ("score biots town.json", "arena"),
        ("sweep houses --seeds 1 --steps 1 --out out --vary width", "KEY=A,B,C"),
        ("sweep houses --seeds 1 --steps 1 --out out --vary width=4 --vary width=5", "twice"),
        ("sweep a=houses a=houses/city --seeds 1 --steps 1 --out out", "two treatments"),
        ("sweep houses --seeds 1 --steps 1 --out town.json", "is a file"),
        ("plot gone --metric best --out a.png", "no such folder"),
        ("plot . --metric best --out a.jpg", ".png or .svg or .csv"),
        ("summary . --metric best", "no sweep and no saved world"),
        ("arena houses town.json town.json", "houses has no arena"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_writes_nothing(cli, tmp_path, command, cause):
    (tmp_path / "town.json").write_text(TOWN)
    result = cli(command)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["town.json"]


def test_ctrl_c_saves_the_world_that_was_reached(tmp_path):
    endless = "run houses --seed 1 --set generations=1000000 --steps 1000000 --json"
    outputs = "--save a.json --csv a.csv --video a.mp4 --frame-every 50"
    with demiurge(*endless.split(), *outputs.split(), cwd=tmp_path) as command:
        wait_for(lambda: is_writing_a_table(tmp_path))
        press_ctrl_c(command)
        out, err = command.communicate(timeout=PATIENCE)
    printed, saved = json.loads(out), sandbox.start(tmp_path / "a.json")
    assert (command.returncode, err) == (
        130,
        f"{STOPPING}\nInterrupted at generation {saved.step:,}.\n",
    )
    assert printed["digest"] == saved.digest
    assert 0 < saved.step == len(rows_of(tmp_path / "a.csv")) - 1
    assert b"moov" in (tmp_path / "a.mp4").read_bytes()  # ffmpeg writes this index last


@pytest.mark.parametrize("name", ["film.mp4", "film.GIF"])
def test_a_video_has_a_frame_for_each_leg_and_does_not_change_the_run(cli, name):
    plain = cli("run houses --seed 1 --steps 7 --json")
    assert (
        cli("run houses --seed 1 --steps 7 --json --frame-every 3 --video", name).out == plain.out
    )
    _, *frames = imageio_ffmpeg.read_frames(name)
    assert len(frames) == len(set(frames)) == 4


def test_a_video_without_its_extra_names_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    assert "demiurge-sandbox[video]" in cli("run houses --video a.mp4").err


@pytest.mark.parametrize("world", ["houses", "islands"])
def test_a_run_writes_the_population_tree_and_best_that_python_gives(cli, tmp_path, world):
    outputs = "--json --population living.csv --phylogeny tree.NWK"
    best = json.loads(cli(f"run {world} --seed 1 --steps 20 {outputs}").out)["best"]
    run = sandbox.start(world, 1)
    run.advance(20)
    assert best == (run.best._asdict() if world == "houses" else None)
    assert (tmp_path / "tree.NWK").read_text("utf-8") == run.newick() + "\n"
    living = pd.read_csv("living.csv", keep_default_na=False)
    pd.testing.assert_frame_equal(living, pd.DataFrame(run.population), check_dtype=False)


def test_a_run_s_plots_picture_and_phylogeny(cli):
    run = "run biots --seed 1 --steps 600 --set width=600 --set height=400"
    cli(run, "--save", "a.json", "--png", "a.png", "--phylogeny", "tree.csv", "--plot", "a.svg")
    assert {"Biots, seed 1: Population", "Turn", "Number of biots", "All"} <= set(words_in("a.svg"))
    assert QImage("a.png").width() == 1920 and QImage("a.png").height() > 1280  # with its caption
    metrics, tree = sandbox.start("a.json").metrics, pd.read_csv("tree.csv")
    assert tree.destruction_time.isna().sum() == metrics["biots"]
    assert tree.mate.notna().sum() == metrics["sexual_births"]

    cli("run a.json --steps 0 --plot rates.csv --page", "Births and deaths")
    assert list(pd.read_csv("rates.csv"))[:2] == ["step", "births_per_100_steps"]
    for name in ("shares.csv", "shares.svg"):
        cli("run a.json --steps 0 --page genotypes --plot", name)
    shares = pd.read_csv("shares.csv")
    assert shares.groupby("step").share.sum().to_dict() == pytest.approx({250: 1, 500: 1})
    assert shares.genotype[shares.share.idxmax()] in words_in("shares.svg")


def test_a_sweep_s_row_repeats_with_run_and_the_same_command_has_nothing_to_do(cli, tmp_path):
    assert cli(SWEEP) == (0, "", "6 of 6 runs: out/runs.csv\n")
    row = rows_of(tmp_path / "out/runs.csv")[4]
    alone = f"run houses --set goal=33 --set selection={row['selection']} --steps 40 --json --seed"
    assert json.loads(cli(alone, row["seed"]).out)["digest"] == row["digest"]
    assert "(6 from before)" in cli(SWEEP).err
    assert cli(SWEEP, "--steps", 41).status == 2


def test_a_failed_run_sets_the_exit_status_and_shows_in_the_figure(cli, monkeypatch):
    real = task.launch
    monkeypatch.setattr(
        task,
        "launch",
        lambda origin, seed, more, **how: real(origin, seed // (seed > 1), more, **how),
    )
    result = cli(SWEEP)
    assert result.status == 1
    assert "Setting 2, seed 1 failed: ZeroDivisionError" in result.err
    cli("plot out --metric best --out a.svg")
    assert "2 runs, 1 failed" in words_in("a.svg")


def test_a_figure_has_axes_a_legend_and_the_runs_that_ended_early(cli):
    cli(SWEEP)
    for name in ("a.svg", "a.png", "a.csv"):
        assert cli("plot out --metric best --log --out", name) == (0, "", "")
    words = words_in("a.svg")
    assert {"Generation", "Best (log scale)", "1: selection=on", "2: selection=off"} <= set(words)
    assert "3 runs, 3 reached “goal”, 3 ended early" in words
    assert "Band: their middle half" in " ".join(words)
    assert QImage("a.png").width() == 1800
    assert pd.read_csv("a.csv")["runs"].min() > 0
    last = pd.read_csv("a.csv").query("step == 40")["median"]
    assert last.tolist() == pd.read_csv("out/runs.csv").groupby("setting").best.median().tolist()
    assert "There are: best, mean" in cli("plot out --metric fox --out b.png").err
    assert "own record" in cli("plot out --metric best --out out/runs.csv").err


def test_worlds_that_died_out_stay_in_the_figure(cli):
    barren = "--set drift=off --set frog_eggs=off --set starting_trees=0 --set founders=1"
    cli(f"sweep biots {barren} --set width=400 --set height=400 --seeds 2 --steps 3000 --out out")
    cli("plot out --metric mean_energy --out a.svg")
    assert "2 runs, 2 reached “extinct”" in words_in("a.svg")
    assert "a run with no value" in " ".join(words_in("a.svg"))


def test_a_summary_prints_and_writes_the_same_figures(cli):
    cli(SWEEP.replace("houses", "<b>&=houses"))
    asked = "summary out --metric mean --window 20:40 --control 2"
    settings = json.loads(cli(asked, "--json", "--csv", "s.csv", "--runs", "r.csv").out)["settings"]
    assert settings[1]["difference"] is None
    assert pd.read_csv("s.csv").ci_low[0] == pytest.approx(settings[0]["ci_low"])
    assert pd.read_csv("r.csv").value[:3].mean() == pytest.approx(settings[0]["value_mean"])
    header, first, second, *_ = cli(asked).out.splitlines()
    assert "95% interval" in header
    assert f"{settings[0]['difference']:+.4g}" in first
    assert "control" in second
    cli("plot out --metric mean --only selection=on --out a.svg")
    assert "1: <b>&" in words_in("a.svg")


def test_a_folder_of_saved_worlds_is_plotted_and_a_bad_file_named(cli, tmp_path):
    for seed, steps in ((1, 5), (2, 9)):
        cli(f"run houses --seed {seed} --steps {steps} --set diagonals=on --save ={seed}.json")
    (tmp_path / "bad.json").write_text("{")
    result = cli("plot . --metric best --out a.svg")
    assert (result.status, result.err.count("Left out bad.json: ")) == (0, 1)
    assert "2 runs" in words_in("a.svg")  # a save that was only stopped has not "ended early"
    cli("summary . --metric best --runs runs.csv")
    told = pd.read_csv("runs.csv")[["file", "seed", "diagonals"]].values.tolist()
    assert told == [["'=1.json", 1, True], ["'=2.json", 2, True]]


def test_the_arena_finds_that_a_forager_beats_a_sleeper(cli, tmp_path):
    (tmp_path / "sleeper.genome").write_text("species: emu\nalways -> relax")
    sides = "sleeper.genome", resource("genomes", "biots", "herbivore.genome")
    printed = json.loads(cli("arena biots --seeds 2 --steps 300 --json --csv a.csv", *sides).out)
    assert [(side["name"], side["wins"]) for side in printed["sides"]] == [
        ("sleeper", 0),
        ("Herbivore", 2),
    ]
    assert pd.read_csv("a.csv")["count"].tolist() == [
        n for bout in printed["bouts"] for n in bout["counts"]
    ]
    assert "1 of 1" in cli("arena biots --seeds 1 --steps 300", *sides).out.splitlines()[2]


def test_commands_that_draw_nothing_load_no_qt():
    script = "import sys, sandbox.ui.cli; print('PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_no_output_replaces_a_record_of_a_sweep(cli):
    assert cli("sweep houses --seeds 1 --steps 4 --every 2 --saves --out out")[0] == 0
    before = {path: path.read_bytes() for path in Path("out").rglob("*.*")}
    for name in ("runs.csv", "series/../runs.csv", "totals/setting-1-seed-1.csv"):
        for command in ("run houses --csv", "run houses --population", "arena biots a b --csv"):
            assert "own record" in cli(f"{command} out/{name}").err
    assert "own record" in cli("run houses --save out/sweep.json").err
    run = sandbox.start("houses")
    with pytest.raises(sandbox.SandboxError, match="own record"):
        run.save("out/sweep.json")
    with pytest.raises(sandbox.SandboxError, match="own record"):
        run.plot().save("out/series/setting-1-seed-1.csv")
    assert {path: path.read_bytes() for path in before} == before
    for _ in range(2):
        assert cli("run houses --steps 1 --csv out/mine.csv --population runs.csv")[0] == 0
