"""The tutorial's world with one change: a beginner's mistake, or an edit between two runs."""

import pytest

import sandbox
from sandbox import SandboxError, kit
from sandbox.catalog import fingerprint, load_world
from sandbox.catalog.kind_colours import in_colours_of_kinds
from sandbox.lab.plan import origins_of, plan_sweep
from sandbox.lab.task import Task, run_task
from tests.support.plugins import installed, tutorial_files

ROW = "log.row(self.measure(state, params))"
HUNGRIER = ("- 0.05 -", "- 0.06 -")


def edited(folder, old, new):
    code = tutorial_files()["bugs/world.py"]
    assert old in code
    return installed(folder, {"bugs/world.py": code.replace(old, new)})


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        (ROW, "pass", "took 1 step and reported 0 rows"),
        (ROW, "log.row([1])", "reported has 1 value for 2 metrics"),
        (ROW, "return log", "`advance` must return a report"),
        ("state.step += 1", "pass", "did not raise state.step"),
        ("state.step += 1", "state.step += 2", "by 2, and was asked for at most 1"),
        ("[len(speeds), ", "[len(speeds), 0, ", "`measure` gave 3 values for 2 metrics"),
        ("return state, log.report()", "return state", "must return the state and a report"),
        ("state.step, STARVED", "state.step, 'starved'", r"causes.index\('starved'\)"),
        ("state.step, STARVED", "state.step, 7", "cause 7 is not an index"),
        ("kit.FOUNDER", "'founder'", r"operators.index\('founder'\)"),
        ("bugs.append(bug)", "bugs.insert(0, bug)", "in order of id, but 39 comes after 40"),
        ("[astuple(bug) for", "[bug for", r"`dump` gave does not fit .*bugs\[0\]"),
        ('Metric("bugs"', 'Metric("growth"', "loaded.*'growth' has the name of a parameter"),
        ('Metric("bugs"', 'Metric("seed"', "'seed' has the name of a column"),
        ('Metric("bugs"', 'Metric("mean_speed"', "has the name of another metric"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, named):
    def use():
        run = sandbox.start("bugs", seed=1, growth=0)
        run.save(tmp_path / "w.json")
        run.advance(200)

    with edited(tmp_path, old, new), pytest.raises(SandboxError, match=named):
        use()


def test_numpy_numbers_are_saved_as_plain_ones(tmp_path):
    with installed(tmp_path / "plain"):
        plain = sandbox.start("bugs", seed=1)
        plain.advance(3)
    numpy = "np.int64(speed), np.float64(x), np.float64(y), energy=np.int64(1))"
    with edited(tmp_path / "numpy", "speed, float(x), float(y), energy=1.0)", numpy):
        sandbox.start("bugs", seed=1).save(tmp_path / "w.json")
        run = sandbox.start(tmp_path / "w.json")
        run.advance(3)
        assert run.digest == plain.digest


def test_a_kind_may_be_given_by_name():
    kinds = (kit.Kind("rock", "red"), kit.Kind("paper", "blue"))
    things = {"ids": [1, 2], "x": [0, 1], "y": [0, 1]}
    assert kit.SimpleView(2, 2, kinds, kind=["paper", "rock"], **things).kind.tolist() == [1, 0]
    assert kit.SimpleView(2, 2, kinds, kind="paper", **things).kind.tolist() == [1, 1]
    with pytest.raises(SandboxError, match="unknown kind 'papr'; did you mean 'paper'"):
        kit.SimpleView(2, 2, kinds, kind="papr", **things)


def test_only_the_metric_that_counts_a_kind_has_its_colour(tmp_path):
    with edited(tmp_path / "default", "#e8542f", "#d55e00"):
        assert [plot.curves[0].colour for plot in load_world("bugs").plots] == [
            "#d55e00",
            "#0072b2",
        ]
    own = 'name = "bugs"; plots = (kit.Plot("All", "Count", (kit.Curve("bugs", "#123456"),)),)'
    with edited(tmp_path / "own", 'name = "bugs"', own):
        assert load_world("bugs").plots[0].curves[0].colour == "#123456"


def test_a_white_kind_is_plotted_in_grey():
    plot = kit.Plot("Wolves", "Wolves", (kit.Curve("wolves", "#0072b2"),))
    [plot] = in_colours_of_kinds([plot], [kit.Kind("wolf", "#ffffff")])
    assert plot.curves[0].colour == "#a6a6a6"


def test_a_sweep_is_extended_only_by_the_same_code(tmp_path):
    def sweep(seeds):
        return sandbox.sweep("bugs", seeds=seeds, steps=2, jobs=1, out=tmp_path / "sweep")

    with installed(tmp_path / "first"):
        sweep(1)
    with installed(tmp_path / "elsewhere", {"bugs/help.md": "# Bugs"}):
        code = tmp_path / "elsewhere" / "bugs" / "world.py"
        code.write_bytes(b"\r\n".join(code.read_bytes().splitlines()))
        sweep(2)
    with edited(tmp_path / "edited", *HUNGRIER):
        with pytest.raises(SandboxError, match="the plug-in's code has changed"):
            sweep(3)
        assert sandbox.read_results(tmp_path / "sweep").runs()["seed"].tolist() == [1, 2]


def test_a_worker_with_other_code_makes_no_run(tmp_path):
    with installed(tmp_path / "first"):
        plan = plan_sweep(origins_of("bugs"), [], {}, seeds=1, steps=2)
        task = Task(
            plan.design, plan.design.settings()[0], 1, plan.origins["bugs"], fingerprint("bugs")
        )
        assert not run_task(task).outcome.error
    with edited(tmp_path / "edited", *HUNGRIER):
        assert "plug-in's code is not what this sweep began with" in run_task(task).outcome.error
