"""A real scheduler and real workers, all started here on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from distributed import Client

import sandbox
from sandbox import SandboxError
from sandbox.catalog import fingerprint, load_world
from sandbox.lab import cluster as dask_executor
from sandbox.lab.cluster import Cluster
from sandbox.lab.dispatch import run_plan
from sandbox.lab.plan import origins_of, plan_sweep
from tests.support.plugins import installed, tutorial_files, write_plugin
from tests.support.sweeps import PATIENCE, SLOW, data_of, quick_sweep, rows_of, slow_sweep, wait_for
from tests.support.systems import WINE

pytestmark = [
    pytest.mark.xdist_group("cluster"),
    pytest.mark.skipif(WINE, reason="Dask's scheduler does not start under wine"),
]

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Dask:
    """Each process works in a folder of its own."""

    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        card = folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", "scheduler", "--port", "0", "--scheduler-file", card
        )
        wait_for(lambda: card.exists() and card.read_text("utf-8").endswith("}"))
        self.address = json.loads(card.read_text("utf-8"))["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def hire(self, name, **environment):
        options = ("--no-nanny", "--nthreads", "1", "--name", name, "--local-directory", ".")
        return self._start(name, "worker", self.address, *options, **environment)

    def workers(self):
        found = self.client.scheduler_info(n_workers=-1)["workers"]
        return {facts["name"]: address for address, facts in found.items()}

    def _start(self, name, *arguments, **environment):
        (self._folder / name).mkdir()
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK],
            cwd=self._folder / name,
            env=os.environ | environment,
            stderr=subprocess.DEVNULL,
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


@pytest.fixture
def dask(tmp_path_factory):
    with ExitStack() as stack:
        yield Dask(tmp_path_factory.mktemp("dask"), stack)


def test_dask_gives_the_same_tables_as_one_job_even_if_a_worker_is_killed(dask, tmp_path, one_job):
    dask.hire("survivor")
    victim = dask.hire("victim")
    dask.client.wait_for_workers(2, PATIENCE)
    slow_sweep(tmp_path / "calm", scheduler=dask.address, saves=True)
    saved = sandbox.start(tmp_path / "calm/saves/setting-2-seed-4.json")
    assert saved.digest == rows_of(tmp_path / "calm/runs.csv")[-1]["digest"]
    assert data_of(tmp_path / "calm") == one_job

    own = {"until": "mean >= 25", "measure": {"gap": lambda run: run.best.fitness - run.step}}
    there = quick_sweep(tmp_path / "there", scheduler=dask.address, **own).runs()
    assert there["gap"].tolist() == (there["best_fitness"] - there["step"]).tolist()
    quick_sweep(tmp_path / "here", **own)
    assert data_of(tmp_path / "there") == data_of(tmp_path / "here")

    def kill_in_a_run(address):
        wait_for(lambda: dask.client.call_stack().get(address))
        victim.kill()

    killer = threading.Thread(target=kill_in_a_run, args=[dask.workers()["victim"]])
    killer.start()
    slow_sweep(tmp_path / "troubled", scheduler=dask.address)
    killer.join()
    assert victim.wait(PATIENCE) < 0
    assert list(dask.workers()) == ["survivor"]
    assert data_of(tmp_path / "troubled") == one_job

    plan = plan_sweep(origins_of("houses"), [], SLOW, seeds=50, steps=2000, every=100)
    with pytest.raises(SandboxError, match="was lost; the finished runs are kept"):
        run_plan(
            plan,
            tmp_path / "lost",
            lambda: Cluster(dask.address),
            lambda sweep_progress: sweep_progress.made and dask.scheduler.kill(),
        )
    assert all(row["digest"] for row in rows_of(tmp_path / "lost/runs.csv"))


def test_a_worker_of_another_version_is_refused_early_or_late(dask, tmp_path, caplog):
    package = tmp_path / "other" / "demiurge_sandbox-0.0.1.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Name: demiurge-sandbox\nVersion: 0.0.1\n")
    plan = plan_sweep(origins_of("houses"), [], {}, seeds=1, steps=5)

    def join_late(_):
        dask.hire("old", PYTHONPATH=str(package.parent))

    with pytest.raises(SandboxError, match=r"a worker has Demiurge 0\.0\.1"):
        run_plan(plan, tmp_path / "late", lambda: Cluster(dask.address), join_late)
    assert "Waiting for a worker" in caplog.text
    assert not rows_of(tmp_path / "late/runs.csv")

    with pytest.raises(SandboxError, match=r"the worker at .* has Demiurge 0\.0\.1"):
        quick_sweep(tmp_path / "early", scheduler=dask.address)
    assert not (tmp_path / "early").exists()


def test_a_worker_with_other_rules_is_refused_early_or_late(dask, tmp_path, monkeypatch):
    """The worker has a copy of Demiurge in which one line of Houses differs, and of a plug-in."""
    site = tmp_path / "site"
    shutil.copytree(Path(sandbox.__file__).parent, site / "sandbox")
    with (site / "sandbox/worlds/houses/streets.py").open("a") as file:
        file.write("EDITED = True\n")
    rules = tutorial_files()["bugs/world.py"].replace("- 0.05 -", "- 0.06 -")
    write_plugin(site, tutorial_files() | {"bugs/world.py": rules})
    plan = plan_sweep(origins_of("houses"), [], {}, seeds=1, steps=5)

    def join_late(progress):
        if not progress.made:
            dask.hire("edited", PYTHONPATH=str(site))

    with pytest.raises(SandboxError, match="a worker has the same version of Demiurge, but other"):
        run_plan(plan, tmp_path / "late", lambda: Cluster(dask.address), join_late)
    assert not rows_of(tmp_path / "late/runs.csv")

    with pytest.raises(SandboxError, match=r"the worker at .* but other code"):
        quick_sweep(tmp_path / "early", scheduler=dask.address)
    with installed(tmp_path / "ours"), pytest.raises(SandboxError, match="data for the plug-in"):
        quick_sweep(tmp_path / "early", "bugs", vary={}, scheduler=dask.address)
    assert not (tmp_path / "early").exists()

    [digest] = quick_sweep(
        tmp_path / "ice", "ice", vary={}, seeds=1, scheduler=dask.address
    ).runs()["digest"]
    run = sandbox.start("ice", 1)
    run.advance(20)
    assert digest == run.digest

    ice, advance = load_world("ice"), load_world("ice").advance

    def drawing_more(state, params, rng, steps):
        rng.random()
        return advance(state, params, rng, steps)

    monkeypatch.setattr(ice, "advance", drawing_more)
    with pytest.raises(SandboxError, match="a worker computes this world differently"):
        quick_sweep(tmp_path / "rounding", "ice", vary={}, scheduler=dask.address)


def test_a_worker_names_the_world_or_the_version_of_the_rules_that_it_lacks():
    ours = fingerprint("ice")
    assert not dask_executor.difference_from(ours)
    assert "version 1 of the rules of ice, not 2" in dask_executor.difference_from(
        ours._replace(rules=2)
    )
    assert "cannot run bugs" in dask_executor.difference_from(ours._replace(world="bugs"))


@pytest.mark.parametrize("listening", [True, False])
def test_a_scheduler_that_does_not_answer_is_given_up(tmp_path, monkeypatch, listening):
    monkeypatch.setattr(dask_executor, "TIMEOUT", 0.5)
    with closing(socket.socket()) as mute:
        mute.bind(("127.0.0.1", 0))
        if listening:
            mute.listen()
        with pytest.raises(SandboxError, match="no Dask scheduler answered"):
            quick_sweep(tmp_path / "out", scheduler=f"tcp://127.0.0.1:{mute.getsockname()[1]}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port"])
def test_what_is_no_address_is_refused(tmp_path, address):
    with pytest.raises(SandboxError, match="scheduler's address"):
        quick_sweep(tmp_path, scheduler=address)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(SandboxError, match=r"demiurge-sandbox\[cluster\]"):
        quick_sweep(tmp_path, scheduler="unused")
