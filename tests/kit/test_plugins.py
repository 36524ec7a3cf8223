"""A package adds a world. The world here is the tutorial's, taken from its page."""

import json
import os
import subprocess
import sys

import pytest

import sandbox
from sandbox import SandboxError, kit
from sandbox.catalog import LISTINGS, broken_worlds, load_world
from sandbox.storage.scenario import scenarios
from sandbox.testing import Samples, WorldContract
from tests.support.plugins import TUTORIAL, installed, tutorial_files, write_plugin

BUG = "kind: bug\nspeed: 200"


class TestTheTutorialsWorld(WorldContract):
    samples = Samples("bugs", {"founders": 10}, edits=(kit.Release(BUG, 2), kit.Release(BUG)))

    @pytest.fixture(autouse=True)
    def plugin(self, tmp_path):
        with installed(tmp_path / "site"):
            yield


def python(folder, code):
    paths = os.pathsep.join([str(folder), *sys.path])
    env = os.environ | {"PYTHONPATH": paths, "NUMBA_CACHE_DIR": str(folder / "cache")}
    done = subprocess.run([sys.executable, "-Bc", code], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_a_plain_python_world_runs_without_numba_or_our_worlds(tmp_path):
    write_plugin(tmp_path, tutorial_files())
    code = "import bugs, sandbox, sys; sandbox.start('bugs').advance(5); print(*sys.modules)"
    loaded = python(tmp_path, code)
    assert "bugs.world" in loaded
    assert not {"numba", "PySide6", "sandbox.worlds.biots"} & set(loaded)


def test_an_edit_to_a_module_that_a_kernel_imports_is_never_missed(tmp_path):
    rules = (
        "from sandbox.kit.kernels import kernel\nfrom .constants import GAIN\n"
        "@kernel\ndef gain():\n    return GAIN\n"
    )
    code = "from bugs.rules import gain; print(gain(), len(gain.dispatcher.stats.cache_hits))"
    for gain, printed in ((1, ["1", "0"]), (1, ["1", "1"]), (2, ["2", "0"])):
        files = {"bugs/__init__.py": "", "bugs/constants.py": f"GAIN = {gain}"}
        write_plugin(tmp_path, files if printed != ["1", "0"] else files | {"bugs/rules.py": rules})
        assert python(tmp_path, code) == printed


KERNELS_WITH_CONSTANTS = """
import numba, numpy as np, pathlib
import units
from units import Diet, SHARES, double
from sandbox.kit.kernels import kernel

READ = int(pathlib.Path(__file__).with_name("rate.txt").read_text())

@kernel
def by_name():
    return READ

@kernel
def of_a_module():
    return sum([units.rates.GAIN for _ in range(1)])

@kernel
def of_an_array():
    return np.sum(SHARES)

@kernel
def of_an_enum():
    return Diet.MEAT.value

@kernel
def of_a_callee():
    return double() // 2

ALL = by_name, of_a_module, of_an_array, of_an_enum, of_a_callee
"""
UNITS = """
import enum, numba, numpy as np
from .rates import GAIN
SHARES = np.array([0] * 2000 + [GAIN] + [0] * 2000)
Diet = enum.IntEnum("Diet", {"MEAT": GAIN})
double = numba.njit(lambda: 2 * GAIN)
"""


def test_a_kernel_is_compiled_again_whenever_a_value_that_it_reads_has_changed(tmp_path):
    files = {"bugs/__init__.py": "", "bugs/rules.py": KERNELS_WITH_CONSTANTS}
    code = "from bugs.rules import ALL\n"
    code += "print(*(f'{k()}:{len(k.dispatcher.stats.cache_hits)}' for k in ALL))"
    for gain, printed in ((1, "1:0"), (1, "1:1"), (2, "2:0")):
        values = {"units/rates.py": f"GAIN = {gain}", "bugs/rate.txt": str(gain)}
        write_plugin(tmp_path, files | {"units/__init__.py": UNITS} | values)
        assert python(tmp_path, code) == [printed] * 5


def test_a_save_and_a_sweep_name_the_plugin_that_they_lack(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), os.pathsep)  # for the workers
    with installed(tmp_path / "site"):
        sandbox.start("bugs").save(tmp_path / "w.json")
        sandbox.sweep("bugs", seeds=2, steps=5, jobs=2, out=tmp_path / "sweep")
        assert json.loads((tmp_path / "w.json").read_text("utf-8"))["plugin"] == "bugs 1.0"
        assert ",5," in (tmp_path / "sweep" / "runs.csv").read_text("utf-8")
    for read, name in ((sandbox.start, "w.json"), (sandbox.read_results, "sweep")):
        with pytest.raises(SandboxError, match=r"plug-in 'bugs 1\.0', which is not installed"):
            read(tmp_path / name)


def test_two_versions_of_a_plugin_do_not_share_a_sweep(tmp_path):
    with installed(tmp_path / "old"):
        sandbox.sweep("bugs", seeds=1, steps=2, jobs=1, out=tmp_path / "sweep")
    with (
        installed(tmp_path / "new", version="2.0"),
        pytest.raises(SandboxError, match=r"bugs 1\.0 there, bugs 2\.0 here"),
    ):
        sandbox.sweep("bugs", seeds=2, steps=2, jobs=1, out=tmp_path / "sweep")


@pytest.mark.parametrize(
    ("file", "code", "cause"),
    [
        ("__init__", "import absent_library", "No module named 'absent_library'"),
        ("__init__", "raise SystemExit(1)", "SystemExit"),
        ("__init__", "LISTING = 3", "must be a Listing"),
        ("world", "def (", "SyntaxError"),
        ("world", "WORLD = None", "instance of a World"),
        ("world", tutorial_files()["bugs/world.py"] + "WORLD.name = 'ants'", "must be 'bugs'"),
    ],
    ids=["import", "exit", "listing", "syntax", "world", "name"],
)
def test_a_broken_plugin_is_explained_and_the_others_are_listed(tmp_path, file, code, cause):
    ours = set(LISTINGS)
    with installed(tmp_path, {f"bugs/{file}.py": code}):
        assert set(LISTINGS) - {"bugs"} == ours
        with pytest.raises(SandboxError, match=rf"plug-in bugs 1\.0 cannot be loaded.*{cause}"):
            sandbox.start("bugs")


def test_a_plugin_cannot_take_the_name_of_one_of_our_worlds(tmp_path):
    with installed(tmp_path, entry="maze = bugs:LISTING"):
        assert LISTINGS["maze"].title == "Maze"
        assert "another world has that name" in broken_worlds()["maze"]


def test_a_plugins_scenarios_are_listed_even_beside_one_that_cannot_be_read(tmp_path):
    few = 'world = "bugs"\ntitle = "Few"\n[params]\nfounders = 3'
    with installed(tmp_path, {"bugs/scenarios/few.toml": few, "bugs/scenarios/bad.toml": "="}):
        titles = [each.title for each in scenarios() if each.name.startswith("bugs/")]
        assert titles == ["bad (cannot be read)", "Few"]
        assert sandbox.start("bugs/few").metrics["bugs"] == 3


def test_what_a_world_does_not_declare_is_refused_by_name(tmp_path):
    plain = tutorial_files()["bugs/world.py"] + "WORLD = Bugs()"
    with installed(tmp_path, {"bugs/world.py": plain}):
        run = sandbox.start("bugs")
        assert not isinstance(load_world("bugs"), kit.Editable)
        with pytest.raises(SandboxError, match="cannot be changed by hand"):
            run.release(BUG)
        with pytest.raises(SandboxError, match="bugs has no species"):
            _ = run.species
        with pytest.raises(SandboxError, match=r"bugs has no fitness function$"):
            sandbox.score("bugs", BUG)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("kind: bat\nspeed: 1", "line 1: unknown kind"),
        ("speed: 256", "from 0 to 255"),
        ("speed: 1.5", "whole number"),
        ("sped: 1", "did you mean 'speed'"),
        ("speed: 1\nspeed: 2", "line 2: speed is given twice"),
        ("kind: bug", "no line for speed"),
        ("fast", "NAME: VALUE"),
    ],
)
def test_a_mistake_in_a_simple_genome_is_named(text, problem):
    with pytest.raises(SandboxError, match=problem):
        kit.SimpleGenome(["bug"], ["speed"]).parse(text)


def test_the_example_package_is_under_250_lines():
    files = [*TUTORIAL.parent.glob("*.*"), *TUTORIAL.parent.glob("wolves/**/*.*")]
    code = [file for file in files if file.suffix in (".py", ".toml")]
    assert 0 < sum(len(file.read_text("utf-8").splitlines()) for file in code) < 250
