import json
import subprocess
import sys
import threading

import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.lab import task
from sandbox.lab.dispatch import SweepProgress, run_plan
from sandbox.lab.executors import ProcessExecutor, ThreadExecutor
from sandbox.lab.plan import origins_of, plan_sweep
from tests.support.sweeps import (
    PATIENCE,
    SLOW,
    SLOW_ARGUMENTS,
    SLOW_VARY,
    data_of,
    demiurge,
    has_a_run,
    is_gone,
    quick_sweep,
    rows_of,
    slow_sweep,
    wait_for,
    workers_of,
)
from tests.support.systems import WINDOWS, needs_child_processes, press_ctrl_c


def test_each_row_is_the_run_that_its_seed_and_setting_give(tmp_path):
    vary = {"selection": ["on", "off"], "entry_y": [None, 1]}
    quick_sweep(tmp_path, vary=vary, seeds=2, first_seed=5, width=6)
    rows = pd.read_csv(tmp_path / "runs.csv")
    assert list(zip(rows.setting, rows.selection, rows.entry_y, rows.seed, strict=True)) == [
        (number, *setting, seed)
        for number, setting in enumerate(
            [(True, "auto"), (True, "1"), (False, "auto"), (False, "1")], 1
        )
        for seed in (5, 6)
    ]
    assert rows.digest.is_unique
    for row in rows.itertuples():
        run = sandbox.start(
            "houses", row.seed, width=6, selection=row.selection, entry_y=row.entry_y
        )
        run.advance(20)
        assert (run.digest, run.metrics["best"]) == (row.digest, row.best)
        series = pd.read_csv(tmp_path / "series" / f"setting-{row.setting}-seed-{row.seed}.csv")
        history = pd.DataFrame(run.history)
        pd.testing.assert_frame_equal(series[history.columns], history, check_dtype=False)


def test_the_folder_describes_itself(tmp_path):
    quick_sweep(tmp_path, steps=25, every=10)
    described = json.loads((tmp_path / "sweep.json").read_text("utf-8"))
    assert described["format"] == 1
    assert set(described["versions"]) == {"demiurge", "python", "numpy", "numba", "platform"}
    assert described["design"]["vary"] == {"selection": [True, False]}
    assert described["seeds"] == [[1, 3]]
    series = rows_of(tmp_path / "series/setting-2-seed-3.csv")
    assert [row["step"] for row in series] == ["0", "10", "20", "25"]
    assert list(series[0].items())[:4] == [
        ("setting", "2"),
        ("treatment", "houses"),
        ("selection", "FALSE"),
        ("seed", "3"),
    ]


def test_a_folder_of_a_later_format_is_refused(tmp_path):
    (tmp_path / "sweep.json").write_text('{"format": 2}')
    with pytest.raises(SandboxError, match="its format is 2"):
        sandbox.read_results(tmp_path)


def test_treatments_repeat_from_the_folder_s_own_sources_and_from_the_originals(tmp_path):
    rewound = sandbox.start("houses", 9)
    rewound.advance(10)
    rewound.set(mutation_rate=0.9)
    rewound.advance(5)
    rewound.seek(5)
    rewound.save(tmp_path / "rewound.json")
    sources = {"=plain": "houses", "timed": "houses/new-rule", "saved": tmp_path / "rewound.json"}
    quick_sweep(tmp_path / "out", sources, vary={}, seeds=1, steps=400, every=100)
    rows = rows_of(tmp_path / "out/runs.csv")
    assert [row["treatment"] for row in rows] == ["'=plain", "timed", "saved"]
    assert rows[2]["step"] == "405"
    copies = sorted((tmp_path / "out/sources").iterdir())
    for row, *both in zip(rows, sources.values(), copies, strict=True):
        for source in both:
            run = sandbox.start(source, 1)
            run.advance(400)
            assert run.digest == row["digest"]


def test_two_jobs_give_the_same_tables_as_one(tmp_path, one_job):
    slow_sweep(tmp_path, jobs=2)
    assert data_of(tmp_path) == one_job
    assert len({row["mean"] for row in rows_of(tmp_path / "runs.csv")}) == 8
    assert not workers_of()


@needs_child_processes
def test_a_killed_sweep_leaves_no_process_and_goes_on_where_it_stopped(tmp_path, one_job):
    with demiurge(*SLOW_ARGUMENTS, "--out", tmp_path, "--jobs", 2) as sweep:
        wait_for(lambda: has_a_run(tmp_path))
        workers = workers_of(sweep.pid)
        sweep.kill()
    assert len(workers) == 2
    wait_for(lambda: all(map(is_gone, workers)))
    first, *_ = finished = rows_of(tmp_path / "runs.csv")
    assert len(finished) < 8
    series = tmp_path / f"series/setting-{first['setting']}-seed-{first['seed']}.csv"
    written = series.stat().st_mtime_ns
    slow_sweep(tmp_path)
    assert data_of(tmp_path) == one_job
    assert series.stat().st_mtime_ns == written


def test_ctrl_c_keeps_the_finished_runs_and_says_how_to_go_on(tmp_path):
    arguments = (*SLOW_ARGUMENTS, "--out", tmp_path, "--jobs", 2, "--seeds", 50)
    with demiurge(*arguments) as sweep:
        wait_for(lambda: has_a_run(tmp_path))
        press_ctrl_c(sweep)
        _, told = sweep.communicate(timeout=PATIENCE)
    assert sweep.returncode == 130
    assert "The same command goes on" in told
    assert "Traceback" not in told
    assert all(row["digest"] for row in rows_of(tmp_path / "runs.csv"))


@pytest.mark.parametrize("cut", [1, 2, 40, 66, 100])
def test_a_row_that_was_cut_short_is_run_again(tmp_path, cut):
    quick_sweep(tmp_path)
    whole = data_of(tmp_path)
    (tmp_path / "runs.csv").write_bytes(whole["runs.csv"][:-cut])
    (tmp_path / "series/setting-1-seed-2.csv").unlink()
    quick_sweep(tmp_path)
    assert data_of(tmp_path) == whole


def test_more_seeds_extend_a_sweep_and_fewer_take_nothing_away(tmp_path):
    quick_sweep(tmp_path / "at-once", seeds=4)
    for seeds in (2, 4, 1):
        quick_sweep(tmp_path / "in-parts", seeds=seeds)
    assert data_of(tmp_path / "in-parts") == data_of(tmp_path / "at-once")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"steps": 21}, "steps: 20 there, 21 here"),
        ({"every": 2}, "every"),
        ({"vary": {"selection": [False, True]}}, "varied"),
        ({"width": 5}, "set parameters"),
        ({"source": {"houses": "houses/city"}}, "its source has changed"),
        ({"source": "ice"}, "world: houses there, ice here"),
    ],
)
def test_a_different_sweep_is_refused_and_changes_nothing(tmp_path, change, named):
    quick_sweep(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    with pytest.raises(SandboxError, match=f"different sweep.*{named}"):
        quick_sweep(tmp_path, **change)
    assert {path: path.read_bytes() for path in before} == before


def test_a_folder_of_other_work_is_refused(tmp_path):
    (tmp_path / "runs.csv").write_text("mine")
    with pytest.raises(SandboxError, match=r"holds runs\.csv, and no sweep"):
        quick_sweep(tmp_path)
    with pytest.raises(SandboxError, match="is a file"):
        quick_sweep(tmp_path / "runs.csv")
    with pytest.raises(SandboxError, match="cannot write"):
        quick_sweep(tmp_path / "runs.csv" / "under")
    assert [path.name for path in tmp_path.iterdir()] == ["runs.csv"]


def test_a_table_that_a_spreadsheet_saved_reads_the_same_or_is_left_alone(tmp_path):
    clean = pd.DataFrame(quick_sweep(tmp_path).runs())
    path, text = tmp_path / "runs.csv", (tmp_path / "runs.csv").read_text("utf-8")
    path.write_bytes(
        ("\ufeff" + text.replace("FALSE", "False") + "\n,,,\n").replace("\n", "\r\n").encode()
    )
    pd.testing.assert_frame_equal(pd.DataFrame(sandbox.read_results(tmp_path).runs()), clean)
    path.write_text(text.replace(",", ", "))
    pd.testing.assert_frame_equal(pd.DataFrame(sandbox.read_results(tmp_path).runs()), clean)
    path.write_text(text.replace(",20,FALSE,", ",20,maybe,"))
    with pytest.raises(SandboxError, match=r"line 2: finished must be .*, not 'maybe'"):
        sandbox.read_results(tmp_path)
    path.write_text(text.replace(",", ";"))
    with pytest.raises(SandboxError, match="not columns that commas separate"):
        quick_sweep(tmp_path)
    assert path.read_text("utf-8") == text.replace(",", ";")


def test_two_sweeps_cannot_write_to_one_folder_at_once(tmp_path):
    plan = plan_sweep(origins_of("houses"), [], {}, seeds=1, steps=5)
    refusals = []

    def intrude(_):
        with pytest.raises(SandboxError, match="another sweep is writing") as refusal:
            run_plan(plan, tmp_path, ThreadExecutor)
        refusals.append(refusal)

    run_plan(plan, tmp_path, ThreadExecutor, intrude)
    assert refusals


def test_a_run_that_fails_is_recorded_and_tried_again_next_time(tmp_path, monkeypatch):
    def launch(origin, seed, overrides, real=task.launch, **options):
        if seed == 2:
            raise MemoryError("no room,\nat all")
        return real(origin, seed, overrides, **options)

    with monkeypatch.context() as patch, pytest.warns(match="2 of the runs failed"):
        patch.setattr(task, "launch", launch)
        results = quick_sweep(tmp_path)
    rows = rows_of(tmp_path / "runs.csv")
    assert [row["error"] for row in rows] == ["", "MemoryError: no room, at all", ""] * 2
    assert [bool(row["digest"]) for row in rows] == [True, False, True] * 2
    assert results.summary("best")["failed"].tolist() == [1, 1]
    assert quick_sweep(tmp_path).runs()["error"].tolist() == [""] * 6


@needs_child_processes
def test_a_process_that_dies_costs_only_its_own_run(tmp_path):
    plan = plan_sweep(origins_of("houses"), SLOW_VARY.items(), SLOW, seeds=2, steps=2000)
    killer = threading.Thread(target=lambda: wait_for(workers_of)[0].kill())
    killer.start()
    sweep_progress = run_plan(plan, tmp_path, lambda: ProcessExecutor(1))
    killer.join()
    assert [each.error for each in sweep_progress.failures] == [
        "its process ended with status 15" if WINDOWS else "its process was killed by signal 9"
    ]
    assert sum(bool(row["digest"]) for row in rows_of(tmp_path / "runs.csv")) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": {"selektion": [1]}}, "did you mean 'selection'"),
        ({"vary": {"width": [4, 400]}}, "width must be"),
        ({"vary": {"width": [4, "4.0"]}}, "the value 4 twice"),
        ({"vary": {"width": []}}, "no values"),
        ({"vary": {"width": 4}}, "a list of values"),
        ({"vary": {"width": [4], "Width": [5]}}, "varied twice"),
        ({"vary": ["width"]}, "in a dict"),
        ({"vary": {"width": [8, 2]}, "entry_x": 7}, "houses, width=2: "),
        ({"selection": True}, "both varied and set"),
        ({"vary": {"width": range(1, 60), "height": range(1, 60)}}, "limited to 1,000 settings"),
        ({"vary": {"population": range(10**12)}}, "limited to 1,000"),
        ({"seeds": 60_000}, "limited to 100,000 runs"),
        ({"seeds": 0}, "number of seeds"),
        ({"seeds": []}, "a list of seeds needs"),
        ({"seeds": range(10**12)}, "a list of seeds needs"),
        ({"seeds": [3, 3]}, "3 is listed twice"),
        ({"seeds": [3, 0.5]}, "a seed must be"),
        ({"seeds": [3], "first_seed": 2}, "not with a list"),
        ({"saves": "no"}, "True or False"),
        ({"steps": -1}, "number of steps"),
        ({"steps": 10**7, "every": 1}, "every must be 10 or more"),
        ({"first_seed": -1}, "first seed"),
        ({"jobs": 0}, "number of jobs"),
        ({"jobs": 2, "scheduler": "unused"}, "not both"),
        ({"source": ["houses", "ice"]}, "one world"),
        ({"source": ["houses", "Houses"]}, "two treatments"),
        ({"source": {"": "houses"}}, "needs a name"),
        ({"source": []}, "needs a source"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, options, message):
    with pytest.raises(SandboxError, match=message):
        quick_sweep(tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


def test_time_left_goes_by_the_runs_of_this_command_alone():
    sweep_progress = SweepProgress(total=100, found=40, made=20, seconds=300)
    assert str(sweep_progress) == "60 of 100 runs, about 10 min left"


def test_a_script_needs_no_main_guard_and_loads_no_qt(tmp_path):
    (tmp_path / "script.py").write_text(
        "import sandbox, sys\n"
        "results = sandbox.sweep('houses', seeds=1, steps=2, out='out', jobs=2)\n"
        "print(results.summary('best')['runs'], {'PySide6', 'distributed'} & sys.modules.keys())\n"
    )
    printed = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    assert printed == "[1] set()\n"
