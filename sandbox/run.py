"""One run, as a script sees it. All that it returns are copies."""

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .analysis.descent.families import INCOMPLETE, with_descendants
from .analysis.descent.lives import lives_table
from .analysis.descent.phylogeny import newick_tree, phylogeny_table
from .analysis.descent.species_table import species_table
from .analysis.events.story import story_so_far, story_table
from .analysis.exports.tree_sequence import tree_sequence
from .analysis.exports.vcf import vcf_text
from .analysis.genomes.best import best_so_far
from .analysis.groups.population_table import population_table
from .engine.origin import checked_edit
from .engine.schedule import check_made
from .engine.scripted_edits import edit_named, ids_of, plain
from .engine.standing import Standing, standing_of
from .engine.timed_edits import name_apart
from .engine.until import read_until
from .errors import SandboxError, explaining_memory_errors, quoted
from .kit.capabilities import Best, HasFitness
from .kit.ecosystem.capability import Ecosystem
from .kit.ecosystem.field_guide import HasFieldGuide
from .kit.edits import Release, SetParams, Track
from .kit.params import Value, as_dict, checked
from .lab.folder import check_not_a_record
from .notebook.cards import run_card
from .notebook.picture import Picture, drawing
from .notebook.progress import progress_bar
from .records.tracking import MAX_NAME
from .storage.document import Document
from .storage.genomefile import parse_genome_file
from .storage.overwriting import save_without_loss
from .storage.sources import check_save_name, open_document, whole
from .util.files import StrPath

if TYPE_CHECKING:
    from tskit import TreeSequence


class Run:
    """A world under way. `sandbox.start` makes one."""

    def __init__(self, document: Document) -> None:
        self._document, self._timeline = document, document.timeline

    def __repr__(self) -> str:
        return f"<Run of {self.world}, seed {self.seed}, at step {self.step}>"

    def _repr_html_(self) -> str:
        return run_card(self._timeline.simulation)

    @property
    def world(self) -> str:
        return self._timeline.world.name

    @property
    def seed(self) -> int:
        return self._timeline.simulation.seed

    @property
    def step(self) -> int:
        return self._timeline.step

    @property
    def finished(self) -> bool:
        return self.ending is not None

    @property
    def ending(self) -> str | None:
        """Why the run has finished, and what would let it go on."""
        return self._timeline.simulation.ending

    @property
    def params(self) -> dict[str, Value]:
        return as_dict(self._timeline.simulation.params)

    @property
    def metrics(self) -> dict[str, float]:
        """Each metric's value now: NaN where it is undefined."""
        return self._timeline.simulation.values()

    @property
    def history(self) -> dict[str, NDArray[Any]]:
        """Each metric's past, with "step", ready for `pandas.DataFrame`."""
        return self._timeline.history.columns()

    @property
    def population(self) -> dict[str, NDArray[Any]]:
        """The living, for `pandas.DataFrame`: their parents, the world's columns, and "genome".

        Each tracked group has a column that says who is in it.
        """
        return population_table(self._timeline)

    @property
    def best(self) -> Best:
        """The best genome so far, in a world that has fitness."""
        if not isinstance(self._timeline.world, HasFitness):
            raise SandboxError(f"{self.world} has no fitness function, so no genome is the best")
        if (best := best_so_far(self._timeline)) is None:
            raise SandboxError("nobody has lived in this run yet")
        return best

    @property
    @explaining_memory_errors()
    def phylogeny(self) -> dict[str, NDArray[Any]]:
        """Everyone who has lived, in the ALife data standard's columns. It replays the run."""
        return phylogeny_table(self._timeline)

    @property
    def species(self) -> dict[str, NDArray[Any]]:
        """Each species that ever lived, for `pandas.DataFrame`, in a world that has species."""
        return species_table(self._timeline.simulation)

    @property
    def land(self) -> dict[str, NDArray[Any]]:
        """Each cell of the map as it is now, for `pandas.DataFrame`, in Islands."""
        now, world = self._timeline.simulation, self._timeline.world
        table = world.land_table(now.state, now.params) if isinstance(world, Ecosystem) else None
        if table is None:
            raise SandboxError(f"{self.world} has no map of cells with heights and climates")
        return table

    @property
    def story(self) -> dict[str, NDArray[Any]]:
        """The events so far, for `pandas.DataFrame`, with their causes and their evidence."""
        return story_table(story_so_far(self._timeline))

    @property
    def digest(self) -> str:
        """A hash of all that decides the future."""
        return self._timeline.simulation.digest()

    @property
    def future(self) -> str:
        """The name of the future that the run is in."""
        return self._timeline.future.name

    @property
    def futures(self) -> dict[str, NDArray[Any]]:
        """A table of the futures. Each is the same as its `parent` up to the step `forked`."""
        names, parents, forks, ends = zip(*self._timeline.futures.rows(), strict=True)
        return {
            "name": np.array(names, object),
            "parent": np.array(parents, object),
            "forked": np.array(forks, np.int64),
            "end": np.array(ends, np.int64),
        }

    @property
    def removed_futures(self) -> list[str]:
        """The names of the futures that `restore_future` can bring back, the latest last."""
        return [future.name for future in self._timeline.futures.removed]

    @explaining_memory_errors()
    def lives(self, first: int = 0, last: int | None = None) -> dict[str, NDArray[Any]]:
        """Return a table of all who were born from step `first` to step `last`, and have died.

        It replays that stretch on a copy, and goes on until the last of them has died.
        """
        last = self.step if last is None else whole("the last step", last)
        return lives_table(self._timeline, whole("the first step", first), last)

    @explaining_memory_errors()
    def newick(self, *, individuals: bool = False) -> str:
        """Return the run's tree in Newick's format, with lengths in steps.

        It is of species where there are any, unless `individuals` asks for everyone who has lived.
        """
        return newick_tree(self._timeline, individuals)

    @property
    def challenge(self) -> Standing | None:
        """How the scenario's challenge stands, if it has one. `outcome` is "won", "lost" or ""."""
        return standing_of(self._timeline.simulation)

    @explaining_memory_errors()
    def vcf(self) -> str:
        """Return the genotypes of the living as the text of a VCF file, in a diploid world."""
        return vcf_text(self._timeline.simulation, self.future)

    @explaining_memory_errors()
    def tree_sequence(self) -> "TreeSequence":
        """Return the ancestry of the chromosomes of the living, in a diploid world.

        It replays the run on a copy, and needs tskit, which the extra "trees" installs.
        """
        return tree_sequence(self._timeline)

    @explaining_memory_errors()
    def advance(self, steps: int | None = None, *, until: str | None = None) -> bool | None:
        """Take that many steps, by default one, or fewer if the run finishes.

        With `until`, such as "hunters >= 15", it stops at the first step at which that holds,
        which may be the present one, and returns whether it does. `steps` is then the most to
        take, and must be given.

        If the world refuses a timed edit, it raises at that step. Called again, it goes on without.
        """
        if steps is None and until is not None:
            example = f"advance(10_000, until={quoted(until)})"
            raise SandboxError(f"until needs the most steps to take, as in {example}")
        first, steps = self.step, whole("the number of steps", 1 if steps is None else steps)
        timeline, name = self._timeline, self._timeline.world.step_name
        condition = None if until is None else read_until(until, timeline.metric_names)
        with progress_bar() as show:
            for step_result in timeline.play(steps, condition):
                check_made(step_result.events)
                show(self.step - first, steps, f"{name} {self.step:,} of {first + steps:,}")
        return None if condition is None else timeline.meets(condition)

    @explaining_memory_errors()
    def set(self, **params: Value) -> None:
        """Change parameters, as one edit."""
        if params:
            self._timeline.edit(SetParams(checked(self._timeline.world.params, params)))

    @explaining_memory_errors()
    def release(
        self,
        genome: str,
        count: int = 1,
        *,
        at: tuple[float, float] | None = None,
        track: str | None = None,
        species: str | None = None,
    ) -> None:
        """Add copies of a genome. With `track`, a metric of that name counts their family.

        In Islands they are a species called `species`, or else as the genome's `name:` line says.
        """
        genome_file = parse_genome_file(genome)
        genome_file.check_world(self._timeline.world)
        if species is None and isinstance(self._timeline.world, HasFieldGuide):
            species = genome_file.name[:MAX_NAME] or None
        self._timeline.edit(Release(genome_file.genome, count, plain(at), track, species))

    def remove(self, ids: int | Iterable[int]) -> None:
        """Remove individuals, as one edit. With no ids, no edit is made."""
        if chosen := ids_of(ids):
            # The edit itself takes any id, even a tree's, which a row number could be by mistake.
            if others := set(chosen).difference(self._timeline.simulation.living().tolist()):
                raise SandboxError(f"no living individual has the id {min(others)}")
            self.edit("remove", ids=chosen)

    @explaining_memory_errors()
    def edit(self, kind: str, /, **fields: object) -> None:
        """Make any edit that a scenario can hold, with the keys that it has there."""
        world = self._timeline.world
        table, name = name_apart(world, fields | {"edit": kind})
        own = {key: value for key, value in fields.items() if key in table}
        self._timeline.edit(edit_named(world, kind, own), name=name)

    def track(
        self,
        name: str,
        *,
        rule: str | None = None,
        individual: int | None = None,
        individuals: Iterable[int] | None = None,
        place: str | tuple[float, float] | None = None,
        box: tuple[float, float, float, float] | None = None,
    ) -> None:
        """Add a metric that counts a group.

        The group is some individuals and all who descend from them through either parent. Such a
        family also gets the metric `NAME_ancestry`. Or else it is those who have a `rule`, are on
        the island with that name or point, or in "the sea" (`place`), and are in a `box`, as far as
        these are given.
        """
        if np.iterable(individual):
            raise SandboxError("individual is one id; give several as individuals=")
        several = None if individuals is None else tuple(ids_of(individuals))
        track = Track(name, rule, plain(individual), several, plain(place), plain(box))
        checked_edit(self._timeline.world, track)
        track, is_complete = with_descendants(self._timeline, track)
        self._timeline.edit(track)
        if not is_complete:
            warnings.warn(INCOMPLETE, stacklevel=2)

    @explaining_memory_errors()
    def seek(self, step: int) -> None:
        """Go back to an earlier step, or forward again. An edit there begins a new future."""
        self._timeline.seek(whole("the step", step))

    @explaining_memory_errors()
    def undo(self) -> None:
        """Return to just before the last edit, or restore a future that was just deleted."""
        self._timeline.undo()

    @explaining_memory_errors()
    def redo(self) -> None:
        """Return to where `undo` was called."""
        self._timeline.redo()

    @explaining_memory_errors()
    def switch(self, name: str) -> None:
        """Go to the end of a future."""
        self._timeline.switch(name)

    def rename_future(self, name: str, new_name: str) -> None:
        """Give a future a name that no other has."""
        self._timeline.rename(name, new_name)

    @explaining_memory_errors()
    def delete_future(self, name: str) -> None:
        """Delete a future, and keep those that fork from it. `undo` brings it back."""
        self._timeline.delete(name)

    def restore_future(self, name: str) -> str:
        """Bring back one of `removed_futures`, and return the name that it has then."""
        return self._timeline.restore(name)

    def plot(self, *metrics: str, page: str | None = None, log: bool = False) -> Picture:
        """Plot these metrics over time, or one of the window's pages: by default, the first."""
        if (metrics and page is not None) or (log and not metrics):
            raise SandboxError("plot either a page, or metrics with or without log")
        return drawing().run_plot(self._document, metrics, page, log)

    def picture(self) -> Picture:
        """Draw the world as it is now."""
        return drawing().world_picture(self._timeline)

    def save(self, path: StrPath) -> None:
        """Save the run with all its futures. A file that holds other work is first copied aside."""
        check_save_name(path)
        check_not_a_record(path)
        with explaining_memory_errors():
            notices = save_without_loss(self._document, path)
        for notice in notices:
            warnings.warn(notice, stacklevel=2)


def start(
    source: StrPath,
    seed: int | None = None,
    *,
    record_every: int | None = None,
    threads: int | None = None,
    **params: Value,
) -> Run:
    """Start a world or a scenario, or open a file, with any parameters changed.

    The history of a long run is thinned, unless `record_every` asks for every so many steps.
    A save remembers that choice. A large world uses up to `threads` threads, by default one a core.
    """
    every = None if record_every is None else whole("record_every", record_every, low=1)
    threads = None if threads is None else whole("threads", threads, low=1)
    with explaining_memory_errors():
        document = open_document(source, seed, params)
    timeline = document.timeline
    timeline.threads = threads
    timeline.run_log.history.every = every or timeline.run_log.history.every
    timeline.unlimited_history = True
    if document.notice:
        warnings.warn(document.notice, stacklevel=2)
    return Run(document)
