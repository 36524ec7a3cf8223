"""A spoiled file is refused with a SandboxError, or else does all that a sound one does."""

import json
import random
import re
import tomllib
from contextlib import suppress
from functools import cache
from importlib import import_module

import shiboken6
import tomli_w
from msgspec.structs import replace
from PySide6.QtCore import QSize

from sandbox import SandboxError
from sandbox.catalog import LISTINGS, load_world
from sandbox.engine.origin import Briefing, EditGroup, Origin
from sandbox.kit.capabilities import HasFitness, HasPreview
from sandbox.kit.edits import Release, Remove, Reseed, Rewrite, Track, Untrack
from sandbox.kit.params import as_dict
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.genomefile import GenomeFile, read_genome_file
from sandbox.storage.scenario import scenario_text
from sandbox.storage.sources import launch, open_source, origin_again, origin_here, origin_of
from sandbox.ui.view.offscreen import OffscreenRenderer

from .corruption import spoil_text, spoil_tree
from .runs import digest, play, reopened

READERS = [(kind, world) for kind in ("json", "toml", "genome") for world in LISTINGS]
READERS += [("map", "maze")]
MAZES = [
    "A title\n#######\n#S..#.#\n#.#...#\n#*#.#T#\n#######\n",
    "#####\nS   #\n# # #\n#   T\n#####\n",
    "type octile\nheight 4\nwidth 5\nmap\n@@@@@\n@..T.\n@.G..\n@@@@@\n",
    "o---o---o---o\n|     G     |\no   o---o   o\n| S |       |\no---o---o---o\n",
]
SMALL = {"biots": {"width": 400, "height": 320}, "islands": {"lifespan": 550}}
STRIDES = 12  # after which a long replay is given up, as a user would


class GivenUp(Exception):
    pass


def spoiled(kind, world, seed):
    """A file's text, and the names of what was changed in it."""
    dice = random.Random(f"{kind} {world} {seed}")
    text, times = dice.choice(sound_files(kind, world)), dice.choice([1, 1, 1, 2, 3])
    if kind in ("genome", "map") or dice.random() < 0.05:
        for _ in range(times):
            text = spoil_text(text, dice)
        return text, "its text"
    tree = json.loads(text) if kind == "json" else tomllib.loads(text)
    changes = ", ".join(ascii(spoil_tree(tree, dice)) for _ in range(times))
    if kind == "toml":
        with suppress(TypeError):  # TOML has no null
            text = tomli_w.dumps(tree)
        return text, changes
    if dice.random() < 0.5:  # with its digest put right, the file's past is trusted
        with suppress(SandboxError):
            tree["digest"] = digest(savefile.decode(json.dumps(tree)).timeline)
    return json.dumps(tree), changes


def opened(path, world):
    """The run that a file gives, or None if it is refused."""
    with suppress(SandboxError):
        if path.suffix != ".genome":
            return open_source(path, 1 if path.suffix == ".map" else None)
        genome, timeline = read_genome_file(path).genome_for(load_world(world)), _begun(world)
        form, simulation = timeline.world.genome, timeline.simulation
        assert form.text(form.parse(genome)) == genome
        with suppress(SandboxError):
            if isinstance(timeline.world, HasFitness):
                timeline.world.score(simulation.state, simulation.params, genome)
        timeline.edit(Release(genome))
        return timeline
    return None


def exercise(timeline):
    """Look at it, run it, go back, edit it, and save it at each turn."""
    _look(timeline)
    _save(timeline)
    with suppress(SandboxError):
        play(launch(origin_here(timeline)), 1)
    play(timeline, 4)
    _save(timeline)
    with suppress(SandboxError):
        launch(origin_again(timeline))
    for go in (timeline.undo, timeline.redo):
        _travel(go)
    for end in ("first", "end"):
        _travel(lambda progress, end=end: timeline.seek(getattr(timeline, end).step, progress))
        timeline.history.columns()
    with suppress(SandboxError):
        timeline.edit(Release(_samples(timeline.world.name).GENOME))
    _look(play(timeline, 2))
    _save(timeline)


@cache
def sound_files(kind, world):
    samples = _samples(world)
    if kind == "map":
        return MAZES
    if kind == "genome":
        return [GenomeFile(samples.GENOME, world, "Mine", "A note").text]
    timeline = _eventful(world)
    if kind == "toml":
        setup = timeline.world.setup(timeline.simulation.state, timeline.simulation.params)
        standing = replace(origin_of(world, setup), seed=1)
        return [scenario_text(standing), scenario_text(_scripted(timeline))]
    branch = play(launch(origin_here(timeline)), 2)
    return [savefile.encode(Document(each)).decode() for each in (timeline, branch)]


def _samples(world):
    return import_module(f"tests.worlds.{world}.samples")


def _begun(world):
    return open_source(world, 1, _samples(world).PARAMS | SMALL.get(world, {}))


def _eventful(world):
    """A run that fills every part of a save, rewound a little."""
    samples, begun = _samples(world), _begun(world)
    briefing = Briefing("Title", "Text", 900, True, begun.world.plots[:1])
    schedule = (EditGroup(2, (Reseed(5),)), EditGroup(500, (Reseed(6),)))
    timeline = launch(Origin(world, 1, as_dict(begun.simulation.params), "", schedule, briefing))
    play(timeline, max(3, timeline.world.census_every))
    first, second, *_, last = timeline.simulation.living().tolist()
    timeline.edit(Track("line", individual=last), Rewrite(first, samples.GENOME))
    timeline.edit(Remove((second,)), Track("gone", individual=last), Untrack("gone"))
    with suppress(SandboxError):
        timeline.edit(Track("rule", samples.GENOME.splitlines()[-1]))
    for edit in samples.EDITS:
        play(timeline, 1).edit(edit)
    timeline.seek(timeline.step - 1)
    return timeline


def _scripted(timeline):
    """The run's gestures as timed edits, brought forward to its first steps."""
    edit_groups = enumerate(timeline.journal[-len(_samples(timeline.world.name).EDITS) :])
    schedule = tuple(EditGroup(index // 3, edit_group.edits) for index, edit_group in edit_groups)
    return replace(timeline.origin, schedule=schedule)


def _look(timeline):
    simulation, world, lineage = timeline.simulation, timeline.world, timeline.run_log.lineage
    living = simulation.living()
    lineage.family(living)
    for id in (*living[:2].tolist(), *living[-2:].tolist()):
        assert lineage.ancestry(id)[-1].id == id
        world.inspect(simulation.state, simulation.params, id)
    if not simulation.ending and isinstance(world, HasPreview):
        copy = simulation.copy()
        world.preview_step(copy.state, copy.params, copy.rng)
    renderer = OffscreenRenderer(timeline)
    renderer.picture(QSize(160, 120))
    renderer.session.close()
    shiboken6.delete(renderer.scene)


def _save(timeline):
    try:
        again = reopened(timeline)
    except SandboxError as error:
        # A count that was set by hand to the most that a save allows has nowhere to go.
        if not re.search(f"cannot be saved: Expected `int` <= ({2**53}|{2**62}) ", str(error)):
            raise
    else:
        assert digest(again) == digest(timeline)


def _travel(go):
    strides = iter(range(STRIDES))

    def progress(done, total):
        if next(strides, None) is None:
            raise GivenUp

    with suppress(SandboxError, GivenUp):
        go(progress)
