"""Whether memory and speed stay level, with no window and with one, and how saving scales.

    python -m tests.studies.soak turns [TURNS]
    python -m tests.studies.soak islands [TURNS]
    python -m tests.studies.soak window [MINUTES]
    python -m tests.studies.soak saves

Speed is counted against the process's own time, so that other work on the machine matters less.
"""

import ctypes
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.util.files import MEGABYTE
from tests.support.runs import play

PARTS = 10
REPEATS = 5
# Each row has ten times the things of the one before it.
SIZES = {
    "biots": [{}, {"width": 5_060, "height": 3_795}, {"width": 16_000, "height": 12_000}],
    "maze": [{"population": size, "stop_at_target": False} for size in (100, 1_000, 10_000)],
    "houses": [{"population": size} for size in (50, 500, 5_000)],
    "ice": [{"population": size} for size in (10, 100, 1_000)],
    "orbiters": [{"waves": size} for size in (20, 200)],
}


def megabytes_held():
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / MEGABYTE


def megabytes_in_use():
    """What glibc has handed out. It keeps much of what a large world gives back."""

    class Counts(ctypes.Structure):
        names = "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost"
        _fields_ = [(name, ctypes.c_size_t) for name in names.split()]

    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = Counts
    counts = mallinfo()
    return (counts.uordblks + counts.hblkhd) / MEGABYTE


def turns(total=20_000_000):
    timeline = play(open_source("biots", 1), 1)
    print(f"{'turn':>12}{'MB':>6}{'biots':>7}{'turns/s':>9}{'biot-turns/s':>14}{'save, MB':>10}")
    for part in range(1, PARTS + 1):
        first, lived, began = timeline.step, 0, process_time()
        for step_result in timeline.play(part * total // PARTS - first):
            lived += step_result.rows.under(["biots"]).values.sum()
        seconds, steps = process_time() - began, timeline.step - first
        assert not timeline.simulation.ending, timeline.simulation.ending
        text = savefile.encode(Document(timeline))
        assert savefile.decode(text).timeline.simulation.digest() == timeline.simulation.digest()
        print(
            f"{timeline.step:12,}{megabytes_held():6.0f}{lived / steps:7.0f}{steps / seconds:9,.0f}"
            f"{lived / seconds:14,.0f}{len(text) / MEGABYTE:10.2f}",
            flush=True,
        )


def islands(total=1_000_000):
    """Report the largest that the default world's records get, in each tenth of the run."""
    timeline = open_source("islands", 1001)
    print("| Turn | Creatures | Process, MB | Checkpoints, MB | Lineage, MB | Save, MB |")
    for part in range(1, PARTS + 1):
        sizes = [
            (timeline.checkpoints.size, timeline.run_log.lineage.size)
            for _ in timeline.play(part * total // PARTS - timeline.step)
        ]
        checkpoints, lineage = (max(each) / MEGABYTE for each in zip(*sizes, strict=True))
        held, saved = megabytes_held(), len(savefile.encode(Document(timeline))) / MEGABYTE
        print(
            f"| {timeline.step:,} | {len(timeline.simulation.living())} | {held:.0f} "
            f"| {checkpoints:.0f} | {lineage:.0f} | {saved:.1f} |",
            flush=True,
        )


def window(minutes=20):
    from tests.studies.monkey import Monkey

    with TemporaryDirectory() as home:
        os.environ["DEMIURGE_HOME"] = home
        monkey, told = Monkey(seed=1), set()
        print(f"{'minute':>7}{'acts':>7}{'errors':>7}{'MB':>6}{'in use':>8}", end="")
        print(f"{'widgets':>8}{'turns/s':>9}{'most alive':>12}")
        for part in range(1, PARTS + 1):
            monkey.meddle(60 * minutes / PARTS)
            speed = monkey.speed_of_a_usual_run()
            print(
                f"{part * minutes / PARTS:7.1f}{monkey.acts.total():7,}{len(monkey.errors):7}"
                f"{megabytes_held():6.0f}{megabytes_in_use():8.0f}{monkey.widgets:8}{speed:9,.0f}"
                f"{monkey.most_alive:12,}",
                flush=True,
            )
            for error in set(monkey.errors) - told:
                print(error, file=sys.stderr)
            told.update(monkey.errors)
        monkey.close()
    print(", ".join(f"{act} {times:,}" for act, times in monkey.acts.most_common()))
    sys.exit(bool(monkey.errors))


def saves():
    print(f"{'world':10}{'MB':>8}{'save, ms':>10}{'open, ms':>10}{'ms per MB':>11}")
    with TemporaryDirectory() as folder:
        path = Path(folder, "world.json")
        for world, sizes in SIZES.items():
            for params in sizes:
                timeline = play(open_source(world, 1, params), 500 if world == "biots" else 5)
                saving = _least_time(savefile.save, Document(timeline), path)
                opening = _least_time(savefile.load, path)
                size = path.stat().st_size / MEGABYTE
                both = (saving + opening) / size
                print(f"{world:10}{size:8.2f}{saving:10.1f}{opening:10.1f}{both:11.0f}", flush=True)


def _least_time(work, *arguments):
    times = []
    for _ in range(REPEATS):
        began = process_time()
        work(*arguments)
        times.append(1000 * (process_time() - began))
    return min(times)


if __name__ == "__main__":
    studies = {study.__name__: study for study in (turns, islands, window, saves)}
    if len(sys.argv) < 2 or sys.argv[1] not in studies:
        sys.exit(__doc__)
    studies[sys.argv[1]](*map(int, sys.argv[2:]))
