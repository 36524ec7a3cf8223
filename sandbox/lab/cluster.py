"""Run a sweep's tasks on a Dask cluster, whose workers share no disk with the caller."""

import asyncio
import logging
import pickle
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version
from typing import NamedTuple

from msgspec import structs

from ..catalog import PACKAGE, Fingerprint, fingerprint
from ..errors import SandboxError, quoted
from .task import Task, TaskResult, failure, run_task

TIMEOUT = 4  # seconds, for a scheduler to answer
PROBE_STEPS = 20

_passed_probes = {""}  # their digests, on a worker; one that failed for the caller proves nothing


class Probe(NamedTuple):
    """The first steps of a run, with which a worker shows that it computes as the caller does."""

    task: Task
    digest: str

    @classmethod
    def of(cls, task: Task) -> "Probe":
        design = structs.replace(task.design, steps=min(task.design.steps, PROBE_STEPS))
        short = replace(task.bare(), design=design)
        return cls(short, run_task(short).outcome.digest)


class Cluster:
    """An executor that sends tasks to the workers of a Dask scheduler."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise SandboxError(
                f"a scheduler needs the cluster extra: pip install '{PACKAGE}[cluster]'"
            ) from None
        # Given no address, Dask would start a cluster of its own.
        if not isinstance(address, str) or not address.strip():
            raise SandboxError(
                f"a scheduler's address is like tcp://HOST:8786, not {quoted(address)}"
            )
        self._address, self._version, self._waiting = address.strip(), version(PACKAGE), False
        try:
            with ThreadPoolExecutor(1) as thread:  # a notebook's own loop is already running
                thread.submit(asyncio.run, _greet(self._address)).result()
            self._client = Client(self._address, timeout=TIMEOUT, set_as_default=False)
        except (ValueError, AssertionError) as error:
            raise SandboxError(f"{quoted(address)} is not a scheduler's address: {error}") from None
        except Exception:
            raise SandboxError(
                f"no Dask scheduler answered at {quoted(address)} within {TIMEOUT} seconds; "
                "start one with `dask scheduler`, and check the address"
            ) from None
        try:
            for worker, theirs in self._client.run(version, PACKAGE, on_error="return").items():
                _check_version(f"the worker at {worker}", theirs, self._version)
        except BaseException:
            self._client.close()
            raise
        self._probe: Probe | None = None
        self._executor = self._client.get_executor(pure=False)

    def check_rules(self, rules: Fingerprint) -> None:
        """Check the rules of the present workers. One that joins later is checked in its task."""
        try:
            answers = self._client.run(difference_from, rules, on_error="return")
        except OSError:
            raise self._lost() from None
        for worker, difference in answers.items():
            if isinstance(difference, Exception):
                difference = f"cannot tell which rules it has ({difference!r})"
            _check_rules(f"the worker at {worker}", difference)

    def room(self) -> int:
        try:
            if self._client.status != "running":
                raise self._lost()
            threads = sum(self._client.nthreads().values())
        except OSError:
            raise self._lost() from None
        if not threads and not self._waiting:
            logging.getLogger("demiurge").warning(
                "Waiting for a worker. Start one with: dask worker %s", self._address
            )
        self._waiting = not threads
        return 2 * threads

    def submit(self, task: Task) -> Future[TaskResult]:
        task = replace(task, restored=None)  # the network would be slower than opening the save
        self._probe = self._probe or Probe.of(task)
        future: Future[TaskResult] = self._executor.submit(
            sweep_run, self._version, pickle.dumps((task, self._probe))
        )
        return future

    def collect(self, task: Task, future: Future[TaskResult]) -> TaskResult:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            return failure(task, "each worker that tried it died")
        except CancelledError:
            raise self._lost() from None
        except SandboxError:
            raise
        except Exception as error:
            raise SandboxError(f"the cluster could not make a run: {error!r}") from None

    def close(self) -> None:
        self._client.close()

    def _lost(self) -> SandboxError:
        return SandboxError(
            f"the scheduler at {quoted(self._address)} was lost; the finished runs are kept, "
            "and the same command goes on from them"
        )


def sweep_run(wanted: str, task: bytes) -> TaskResult:
    """Run a task on a worker. Dask calls it by name, so every version must keep its signature."""
    _check_version("a worker", version(PACKAGE), wanted)
    unpacked, probe = pickle.loads(task)
    _check_rules("a worker", difference_from(unpacked.rules))
    if probe.digest not in _passed_probes:
        if run_task(probe.task).outcome.digest != probe.digest:
            raise SandboxError(
                "a worker computes this world differently, so its runs could not be repeated here; "
                "give it the same platform and the same versions of libraries"
            )
        _passed_probes.add(probe.digest)
    return run_task(unpacked)


def difference_from(wanted: Fingerprint) -> str:
    """Say how this worker's rules differ from those that are wanted, or give "" if they do not."""
    try:
        found = fingerprint(wanted.world)
    except SandboxError as error:
        return f"cannot run {wanted.world} ({error})"
    if found.rules != wanted.rules:
        return f"has version {found.rules} of the rules of {wanted.world}, not {wanted.rules}"
    if found.plugin != wanted.plugin:
        return "has other code or data for the plug-in, or for a package that it imports"
    return "has the same version of Demiurge, but other code" if found != wanted else ""


async def _greet(address: str) -> None:
    """Check that the scheduler answers. A Client would wait for ever on a silent port."""
    from distributed import Security
    from distributed.comm import connect

    secured = Security().get_connection_args("client")
    line = await asyncio.wait_for(connect(address, TIMEOUT, **secured), TIMEOUT)
    await line.close()


def _check_rules(who: str, difference: str) -> None:
    if difference:
        raise SandboxError(
            f"{who} {difference}; install the same there as here, and restart the worker"
        )


def _check_version(who: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        has = f"Demiurge {theirs}" if isinstance(theirs, str) else "no Demiurge"
        raise SandboxError(f"{who} has {has}, and this sweep needs {ours}; install that there")
