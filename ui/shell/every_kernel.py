"""Compile all of a world's kernels, by using a copy of it in every way that calls one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from sandbox import SandboxError
from sandbox.compiler.parallel import ParallelCompiler
from sandbox.engine.simulation import Simulation
from sandbox.engine.timeline import Timeline
from sandbox.kit.capabilities import Editable, HasFitness, HasKnockouts, HasPreview
from sandbox.kit.ecosystem.design import HasDesigner
from sandbox.kit.edits import Release, Remove, SetParams
from sandbox.storage.sources import open_source

from ..common.compile_notes import note
from ..session.frame import frame_of
from ..view.scene import compile_scene

Task = Callable[[], object]


def compile_worlds(names: Sequence[str], compiler: ParallelCompiler) -> None:
    """Compile these worlds. If one cannot begin, raise its error when the others are done."""
    begun = compiler.run_all([partial(_begin, name) for name in names])
    timelines = [each for each in begun if isinstance(each, Timeline)]
    compiler.run_all([task for timeline in timelines for task in _uses(timeline)])
    for timeline in timelines:
        note(timeline.world.name)
    for error in begun:
        if isinstance(error, SandboxError):
            raise error


def compile_here(name: str) -> None:
    """Compile one world in this process. The background helper calls this by name."""
    compile_worlds([name], ParallelCompiler(None))


def _begin(name: str) -> Timeline | SandboxError:
    try:
        return open_source(name, 0)
    except SandboxError as error:
        return error


def _uses(timeline: Timeline) -> Iterator[Task]:
    world, living = timeline.world, timeline.simulation.population()

    def on_copy(use: Callable[[Simulation], object]) -> Task:
        def task() -> None:
            with suppress(SandboxError):  # such as an edit that this world refuses
                use(timeline.simulation.copy())

        return task

    yield on_copy(lambda it: it.advance(1))
    yield lambda: compile_scene(world, frame_of(timeline))
    yield on_copy(lambda it: Simulation.restore(world, it.snapshot()))
    yield lambda: timeline.copy().run_log.lineage.prune([living.ids])
    if isinstance(world, HasPreview):
        yield on_copy(lambda it: world.preview_step(it.state, it.params, it.rng))
    yield on_copy(lambda it: it.apply(SetParams({})))
    yield on_copy(lambda it: world.call_rare_kernels(it.state, it.params, it.rng))
    if not len(living.ids):
        return
    id, genome = int(living.ids[-1]), world.genome.text(living.genomes[len(living.ids) - 1])
    yield on_copy(lambda it: world.inspect(it.state, it.params, id))
    if isinstance(world, Editable):
        yield on_copy(lambda it: it.apply(Release(genome)))
        yield on_copy(lambda it: it.apply(Remove((id,))))
    if isinstance(world, HasFitness):
        yield on_copy(lambda it: world.score(it.state, it.params, genome))
    if isinstance(world, HasKnockouts):
        yield on_copy(lambda it: world.knockouts(it.state, it.params, genome))
    if isinstance(world, HasDesigner):
        design = world.genome.read(genome)
        yield on_copy(lambda it: world.appraise(it.state, it.params, design, None))
