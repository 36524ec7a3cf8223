"""Sweeps: two jobs against one, and memory over a thousand short runs.

Each sweep is the real command, timed by the clock from its start to its end, so it needs two idle
cores. Run it with `python -m tests.benchmarks.sweeps`.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

MARK = 1.7
LEVEL = 1.1  # the most that memory may grow, from the first fifth of the runs to the last
LONG = "biots --vary mutation_rate=1,2 --seeds 10 --steps 50000"
LONG_RUNS = 20
SHORT = "houses --seeds 1000 --steps 200"
SHORT_RUNS = 1_000


def seconds(jobs):
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        subprocess.run(_command(LONG, jobs, folder), check=True, stderr=subprocess.DEVNULL)
        return time.perf_counter() - began, (Path(folder) / "runs.csv").read_bytes()


def megabytes(jobs):
    """The most that the sweep and its workers held in each fifth of the runs."""
    peaks = [0] * 5
    with TemporaryDirectory() as folder:
        runs = Path(folder) / "runs.csv"
        with psutil.Popen(_command(SHORT, jobs, folder), stderr=subprocess.DEVNULL) as sweep:
            while sweep.poll() is None:
                time.sleep(0.02)
                try:
                    held = sum(each.memory_info().rss for each in (sweep, *sweep.children()))
                    fifth = min(4, runs.read_bytes().count(b",houses,") * 5 // SHORT_RUNS)
                except (psutil.Error, FileNotFoundError):
                    continue
                peaks[fifth] = max(peaks[fifth], held / 2**20)
        assert sweep.returncode == 0
    return peaks


def main():
    with TemporaryDirectory() as folder:  # compiles, so that no timed sweep has to
        warm = _command("biots --seeds 1 --steps 500", 1, folder)
        subprocess.run(warm, check=True, stderr=subprocess.DEVNULL)
    (one, rows), (two, same) = seconds(1), seconds(2)
    assert rows == same
    print(f"{LONG_RUNS} runs of {one / LONG_RUNS:.1f} s: one job {one:.1f} s, two jobs {two:.1f} s")
    print(f"Two jobs are {one / two:.2f} times as fast (target: {MARK})")
    met = one / two >= MARK
    for jobs in (1, 2):
        peaks = megabytes(jobs)
        told = ", ".join(f"{peak:.0f}" for peak in peaks)
        print(f"{SHORT_RUNS:,} short runs with --jobs {jobs}, MB in each fifth: {told}")
        met &= 0 < peaks[-1] <= LEVEL * peaks[0]
    return 0 if met else 1


def _command(sweep, jobs, folder):
    arguments = ["sweep", *sweep.split(), "--jobs", str(jobs), "--out", folder]
    return [sys.executable, "-m", "sandbox.ui", *arguments]


if __name__ == "__main__":
    sys.exit(main())
