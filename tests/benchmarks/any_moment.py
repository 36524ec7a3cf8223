"""What a save's stored past costs and gives: `python -m tests.benchmarks.any_moment [TURNS]...`

Time is processor time, on one thread. TURNS is the length of a default Islands run, by default
100,000. With 0, only the opening world is measured.
"""

import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.resources import files
from multiprocessing import get_context

import msgspec

from sandbox.kit.edits import SetParams
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.util.files import MEGABYTE
from tests.support.runs import digest, play

FUTURES, FUTURE_TURNS = 10, 1_000


def timed(do, *given):
    began = time.process_time()
    result = do(*given)
    return result, time.process_time() - began


def line(what, result, target=""):
    print(f"| {what} | {result} | {target} |", flush=True)


def opened(text):
    timeline = savefile.decode(text).timeline
    timeline.threads = 1
    return timeline


def seeks(text):
    """Time a seek to the end of each stored stretch, each in a save that has just been opened."""
    for landmark in opened(text).future.landmarks:
        timeline, step = opened(text), max(0, landmark.moment.step - 1)
        yield timed(timeline.seek, step)[1], step
        assert not timeline.cut


def size_of(text, keys):
    """The bytes that these parts of a save take."""
    fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    return sum(len(fields.get(key, b"")) for key in keys)


def open_and_seek(path, step):
    """Time both. In a new process each loads its own kernels, and opening imports the world."""
    timeline, opening = timed(open_source, path)
    timeline.threads = 1
    return opening, timed(timeline.seek, step)[1]


def opening_world():
    path = files("sandbox.saves") / "islands-evolved.json"
    play(open_source(path), 200)  # loads the kernels
    opening = timed(open_source, path)[1]
    slowest, step = max(seeks(path.read_bytes()))
    what = "The slowest seek in the opening world"
    line(f"{what}, opened again", f"{slowest:.2f} s", f"{opening:.2f} s, as to open it")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        opening, slowest = pool.submit(open_and_seek, path, step).result()
    line(f"{what}, in a new process", f"{slowest:.2f} s", f"{opening:.2f} s, as to open it")


def long_run(turns):
    play(open_source("islands", 2), 300)  # loads the kernels
    timeline = open_source("islands", 1)
    timeline.threads = 1
    running = timed(play, timeline, turns)[1]
    living = len(timeline.simulation.living())
    line(f"Running {turns:,} turns, to {living:,} creatures", f"{running:.0f} s")
    text, first = timed(savefile.encode, Document(timeline))
    again = timed(savefile.encode, Document(timeline))[1]
    line("Saving it the first time, and again", f"{first:.1f} s, {again:.1f} s")
    reopened, opening = timed(opened, text)
    line(f"Opening it, with {len(reopened.future.landmarks) - 1} moments", f"{opening:.2f} s")
    times = [seconds for seconds, _ in seeks(text)]
    slowest = max(times)
    line("The median of a seek to the end of each stretch", f"{statistics.median(times):.2f} s")
    result = f"{slowest:.2f} s, or 1/{running / slowest:.0f}"
    line("The slowest seek after opening, against the run", result, "1/25")
    ratio = len(text) / (len(text) - size_of(text, ("stored", "parts")))
    result = f"{len(text) / MEGABYTE:.1f} MB, or {ratio:.2f} ×"
    line("The save, against one without its stored past", result, "3 ×")

    ends = {}
    for number in range(1, FUTURES + 1):
        timeline.switch("Original", turns * number // (FUTURES + 1))
        timeline.edit(SetParams({"warmth": -number}))
        ends[timeline.future.name] = digest(play(timeline, FUTURE_TURNS))
    timeline.switch("Original")
    larger = savefile.encode(Document(timeline))
    result = f"{len(larger) / MEGABYTE:.1f} MB, or {len(larger) / len(text):.2f} ×"
    line(f"With {FUTURES} futures of {FUTURE_TURNS:,} turns, against that save", result, "2 ×")
    reopened, slowest = opened(larger), 0.0
    for name, end in ends.items():
        slowest = max(slowest, timed(reopened.switch, name)[1])
        assert digest(reopened) == end
    line("The slowest switch to one of them after opening", f"{slowest:.2f} s")


if __name__ == "__main__":
    print("| What | Result | At most |\n| --- | --- | --- |")
    for each in filter(None, map(int, sys.argv[1:] or ["100_000"])):
        long_run(each)
    opening_world()
