"""What the costliest files that we can think of take to open or refuse, under a cap on memory.

    python -m tests.studies.limits [WORD_OF_A_CASE]

Each is opened in a process of its own. Memory is counted above that of the idle app.
"""

import json
import multiprocessing
import resource
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from sandbox import SandboxError
from sandbox.catalog import load_world
from sandbox.kit.capabilities import MAX_LAYOUT
from sandbox.storage import savefile, scenario
from sandbox.storage.document import Document
from sandbox.storage.genomefile import MAX_GENOME_FILE, read_genome_file
from sandbox.storage.savefile import MAX_SAVE, MAX_VALUES
from sandbox.storage.scenario import MAX_SCENARIO
from sandbox.storage.sources import open_source
from sandbox.util.files import MEGABYTE
from tests.studies.soak import megabytes_held

CAP = 4 * 2**30
MOST_SECONDS = 120
FORK = multiprocessing.get_context("fork")


def filled(size, before, piece, after=""):
    return before + piece * ((size - len(before) - len(after)) // len(piece)) + after


def numbered(size, before, piece):
    count = (size - len(before)) // len(piece.format(10**7))
    return before + "".join(map(piece.format, range(count)))


def save(world="ice", **fields):
    return json.dumps(json.loads(savefile.encode(Document(open_source(world, 1)))) | fields)


def stuffed(size, opening, piece, closing, **fields):
    """A save that is filled out where a field says "HERE"."""
    before, after = save(**fields).split('"HERE"')
    return filled(size, before + opening, piece, closing + after)


def one_long_genome_for_all():
    dead = [{"id": id, "born": 0, "operator": "founder", "genome": 0} for id in range(1, 100_000)]
    return save("maze", past={"lineage": dead, "genomes": ["N" * 100_000]})


def scattering(times):
    edits = '{edit="scatter",kind="rock",count=500000},{edit="clear",kind="rock"},' * times
    return f'world="biots"\nparams={{width=60000,height=60000,starting_trees=0}}\nedits=[{edits}]'


ICE = 'world = "ice"\n'
CASES = {
    "nested.json": lambda: filled(MAX_SAVE, '{"a":', "["),
    "cut short.json": lambda: filled(MAX_SAVE, '{"format":1,"world":"ice","a":[', "123456789,"),
    "long history.json": lambda: stuffed(
        2 * MAX_VALUES - MEGABYTE, "[", "0,", "0]", past={"history": {"step": "HERE"}}
    ),
    "long journal.json": lambda: stuffed(
        MAX_SAVE, "[", '{"step":0,"edits":[]},', '{"step":0,"edits":[]}]', journal="HERE"
    ),
    "many genomes.json": lambda: stuffed(
        MAX_SAVE, "[", '"4\\n0\\nL",', '""]', past={"genomes": "HERE"}
    ),
    "one genome for all.json": one_long_genome_for_all,
    "blank layout.json": lambda: stuffed(
        MAX_SAVE, '"', "\\n", '"', origin={"world": "ice", "seed": 1, "layout": "HERE"}
    ),
    "nested.toml": lambda: filled(MAX_SCENARIO, ICE + "a=", "["),
    "dotted key.toml": lambda: filled(MEGABYTE // 8, ICE, "a.", "a=1"),
    "long list.toml": lambda: filled(MAX_SCENARIO, ICE + "a=[", "0,", "]"),
    "longest list.toml": lambda: ICE + "a=[" + "0," * (scenario.MAX_VALUES - 1) + "]",
    "most tables.toml": lambda: (
        ICE + "".join(map("[a{}.b.c.d.e]\n".format, range(scenario.MAX_KEYS - 1)))
    ),
    "most edits.toml": lambda: ICE + '[[edits]]\nedit="reset"\n' * scenario.MAX_EDITS,
    "many tables.toml": lambda: numbered(MAX_SCENARIO, ICE, "[a{}.b.c]\n"),
    "blank layout.toml": lambda: filled(MAX_SCENARIO, 'world="maze"\nlayout="""', "\n", '#"""'),
    "largest field.toml": lambda: (
        'world="biots"\nparams={width=60000,height=60000,starting_trees=1000}'
    ),
    "ten scatterings.toml": lambda: scattering(10),
    "blank.map": lambda: filled(MAX_LAYOUT, "", "\n", "#"),
    "narrow.map": lambda: filled(MAX_LAYOUT, "", ".\n"),
    "one row.map": lambda: filled(MAX_LAYOUT, "", "# "),
    "largest.map": lambda: ("." * 2_048 + "\n") * 2_048,
    "all goals.map": lambda: (
        ("o   " * 1_023 + "o\n" + "  G " * 1_023 + " \n") * 1_023 + "o   " * 1_023 + "o"
    ),
    "blank.genome": lambda: filled(MAX_GENOME_FILE, "", "\n", "N"),
    "many notes.genome": lambda: filled(MAX_GENOME_FILE, "", "note:\n"),
}


def write(path):
    path.write_text(CASES[path.name]())


def try_to_open(path):
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    idle, began = megabytes_held(), process_time()
    try:
        if path.suffix == ".genome":
            read_genome_file(path).genome_for(load_world("maze"))
        else:
            open_source(path, 1)
        outcome = "opens"
    except SandboxError as error:
        outcome = str(error).removeprefix(f"{path}: ")[:90]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 - idle
    size = path.stat().st_size / MEGABYTE
    print(f"{path.name:25}{size:8.1f}{process_time() - began:8.1f}{peak:8.0f}  {outcome}")


def apart(work, path):
    child = FORK.Process(target=work, args=(path,))
    child.start()
    child.join()
    return child.exitcode


def main(word=""):
    for world in ("biots", "maze", "ice"):
        savefile.decode(save(world))  # compiles
    print(f"{'file':25}{'MB':>8}{'s':>8}{'peak MB':>8}  outcome", flush=True)
    failed = []
    with TemporaryDirectory() as folder:
        for path in (Path(folder, name) for name in CASES if word in name):
            if apart(write, path) or apart(try_to_open, path):
                failed.append(path.name)
            path.unlink(missing_ok=True)
    sys.exit(f"Crashed or ran out of time: {', '.join(failed)}" if failed else None)


if __name__ == "__main__":
    main(*sys.argv[1:])
