"""The ancestry of the chromosomes of the living, as a tree sequence of the library tskit."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...catalog import PACKAGE, app_version
from ...engine.replay import Replay, record_of_past
from ...engine.simulation import Simulation
from ...engine.timeline import Progress, Timeline
from ...errors import SandboxError
from ...kit.ecosystem.genetics import ABSENT, FATHER, FEMALE, MALE, SIDES
from ...kit.genome import Genomes
from ...kit.params import as_dict
from ...kit.report import BIRTH, EDITED, NOBODY, Report
from ...util.files import StrPath, replacing
from ...util.growable_array import GrowableArray
from .genome_map import PLACE_LENGTH, GenomeMap

if TYPE_CHECKING:
    from tskit import TreeSequence

TREES_SUFFIX = ".trees"
AT_ONCE = 512  # births, whose alleles are compared with their parents' together
SIMPLIFY_AT = 200_000  # edges, or twice as many as the last simplification left
INSTANT = 2**-20  # of a step; tskit wants a parent to be older, even if both are of one step
NO_NODE = -1

# What is known of the creature that a node belongs to. `time` counts forwards, in steps.
_OWNER = np.dtype([("id", "i8"), ("parent", "i8"), ("mate", "i8"), ("time", "f8"), ("male", "?")])
_ID = {"type": "integer", "binaryFormat": "q"}
_INDIVIDUAL_SCHEMA = {
    "codec": "struct",
    "type": "object",
    "properties": {
        "id": _ID,
        "parent": _ID,
        "mate": _ID,
        "sex": {"type": "string", "binaryFormat": "6s", "nullTerminated": True},
        "alive": {"type": "boolean", "binaryFormat": "?"},
    },
}

Notify = Callable[[str], object]
Nodes = NDArray[np.int32]


class _Creature(NamedTuple):
    node: int  # that of the chromosomes from its mother; those from its father have the next
    time: float
    genome: bytes


def check_tree_sequence(simulation: Simulation) -> GenomeMap:
    """Return the run's map, or raise SandboxError to say why it can have no tree sequence."""
    genome_map = GenomeMap(simulation, "a tree sequence")
    _tskit()
    return genome_map


def tree_sequence(timeline: Timeline) -> "TreeSequence":
    """Replay the run, and return the ancestry of those who are alive now."""
    recorder = _replayed(timeline, lambda notice: warnings.warn(notice, stacklevel=6))
    return recorder.finish(timeline.simulation, timeline.future.name)


@contextmanager
def tree_sequence_file(
    timeline: Timeline, path: StrPath, notify: Notify, progress: Progress | None = None
) -> Iterator[Callable[[Iterable[Report]], None]]:
    """Replay the run so far, give a function to call with its later reports, and write the file.

    `notify` is told if part of the past cannot be replayed.
    """
    recorder = _replayed(timeline, notify, progress)
    yield recorder.add
    trees = recorder.finish(timeline.simulation, timeline.future.name)
    with replacing(path) as draft:
        trees.dump(draft)


def write_tree_sequence(
    timeline: Timeline, path: StrPath, progress: Progress | None = None
) -> list[str]:
    """Write the ancestry up to the present. Return a notice if part of the past is missing."""
    notices: list[str] = []
    with tree_sequence_file(timeline, path, notices.append, progress):
        return notices


class Recorder:
    """Turns births into tskit's tables, and now and then drops all that leads to nobody alive.

    Each creature has two nodes, one for each parent's gamete. While the tables grow, a node's
    time is minus its step, since the step of the present is not yet known.
    """

    def __init__(self, simulation: Simulation) -> None:
        """Begin with those who are alive in `simulation`, as roots."""
        self._map = genome_map = check_tree_sequence(simulation)
        self._tables = _tskit().TableCollection(genome_map.chromosomes[-1].end)
        self._tables.populations.add_row()
        for site in genome_map.sites:
            self._tables.sites.add_row(site.position, site.allele_text(site.reference))
        self._references = np.array([site.reference for site in genome_map.sites], np.int16)
        self._site_places = np.array([site.position // PLACE_LENGTH for site in genome_map.sites])
        # Each place of the map, as an index into `crossings`. X and Y are both the last pair.
        pairs = len(genome_map.genetics.chromosome_lengths)
        places = [
            (min(number, pairs - 1), place, each.name == "chrX", each.name == "chrY")
            for number, each in enumerate(genome_map.chromosomes)
            for place in range((each.end - each.start) // PLACE_LENGTH)
        ]
        self._pairs, self._places, self._on_x, self._on_y = map(np.array, zip(*places, strict=True))
        self._owners = GrowableArray(np.empty(0, _OWNER))  # a row for each node
        self._living: dict[int, _Creature] = {}
        self._most_edges = SIMPLIFY_AT

        first = simulation.population()
        births = np.zeros(len(first.ids), BIRTH)
        births["id"], births["step"] = first.ids, simulation.step
        for name in ("parent", "mate"):
            births[name] = first.columns.get(name, NOBODY)
        self._add_births(births, first.genomes, as_roots=True)

    def add(self, reports: Iterable[Report]) -> None:
        for report in reports:
            self._add_births(report.births, report.genomes)
            for id in report.deaths["id"].tolist():
                del self._living[id]
            if self._tables.edges.num_rows > self._most_edges:
                self._simplify()

    def finish(self, simulation: Simulation, future: str) -> "TreeSequence":
        """Return the tree sequence. `simulation` stands where the last report ended."""
        tskit, tables = _tskit(), self._tables
        self._simplify()
        self._count_time_back_from(simulation.step)
        self._add_individuals()
        self._anchor_living_roots()
        tables.time_units = f"{simulation.world.step_name}s"
        tables.metadata_schema = tskit.MetadataSchema.permissive_json()
        run = {
            "world": simulation.world.name,
            "seed": simulation.seed,
            "step": simulation.step,
            "future": future,
        }
        chromosomes = {each.name: [each.start, each.end] for each in self._map.chromosomes}
        tables.metadata = run | {"version": app_version(), "chromosomes": chromosomes}
        provenance = {
            "schema_version": "1.0.0",
            "software": {"name": "Demiurge", "version": app_version()},
            "parameters": run | {"params": as_dict(simulation.params)},
            "environment": tskit.provenance.get_environment(),
        }
        tables.provenances.add_row(json.dumps(provenance))
        tables.sites.metadata_schema = schema = tskit.MetadataSchema.permissive_json()
        about = ({"name": site.name, "kind": site.kind} for site in self._map.sites)
        tables.sites.packset_metadata([schema.encode_row(each) for each in about])
        # The anchors' edges are all that is out of order.
        tables.sort(site_start=len(tables.sites), mutation_start=len(tables.mutations))
        tables.build_index()
        tables.compute_mutation_parents()
        return tables.tree_sequence()

    # Recording

    def _add_births(
        self, births: NDArray[np.void], genomes: Genomes, as_roots: bool = False
    ) -> None:
        for first in range(0, len(births), AT_ONCE):
            some = births[first : first + AT_ONCE]
            theirs = [genomes[at] for at in range(first, first + len(some))]
            self._add_young(some, theirs, (some["parent"] != NOBODY) & (not as_roots))

    def _add_young(
        self, births: NDArray[np.void], genomes: list[bytes], has_parents: NDArray[np.bool_]
    ) -> None:
        """Add the nodes, edges and mutations of some births."""
        genetics = self._map.genetics
        alleles = genetics.alleles_at_sites(Genomes.of(genomes))
        is_male = (alleles[:, FATHER] == ABSENT).any(axis=1)
        nodes, parents = self._add_nodes(births, genomes, has_parents, is_male)
        parent_nodes = np.array([[each.node for each in pair] for pair in parents], np.int32)

        # A creature that was rewritten by hand carries on both copies of its former self. If its
        # sex was changed, one of them has no source, and so it begins anew as a root.
        copies = genetics.crossings(births["note"].astype(np.int64))[..., self._pairs, self._places]
        is_edited = births["operator"] == EDITED
        copies[is_edited] = np.array(SIDES)[:, None]
        was_male = self._owners.rows["male"][parent_nodes[:, FATHER]]
        has_parents = has_parents & ~(is_edited & (is_male != was_male))
        sources = parent_nodes[..., None] + copies
        sources[~has_parents] = NO_NODE
        self._add_edges(nodes, sources, is_male)

        inherited = np.broadcast_to(self._references, alleles.shape).copy()
        if has_parents.any():
            rows = np.flatnonzero(has_parents)
            theirs = Genomes.of(each.genome for row in rows.tolist() for each in parents[row])
            both = genetics.alleles_at_sites(theirs).reshape(len(rows), 2, 2, -1)
            is_second = copies[rows][..., self._site_places].view(np.bool_)
            inherited[rows] = np.where(is_second, both[:, :, 1], both[:, :, 0])
        self._add_mutations(nodes, alleles, inherited)

    def _add_nodes(
        self,
        births: NDArray[np.void],
        genomes: list[bytes],
        has_parents: NDArray[np.bool_],
        is_male: NDArray[np.bool_],
    ) -> tuple[Nodes, list[tuple[_Creature, _Creature]]]:
        """Add the young to the living. Return their nodes, and the mother and father of each."""
        living, first_node, nobody = self._living, len(self._owners), _Creature(NO_NODE, -1, b"")
        parents, times = [], []
        for at, (id, parent, mate, step, *_) in enumerate(births.tolist()):
            mother = living[parent] if has_parents[at] else nobody
            father = living[mate] if has_parents[at] and mate != NOBODY else mother
            time = max(step, mother.time + INSTANT, father.time + INSTANT)
            living[id] = _Creature(first_node + 2 * at, time, genomes[at])
            parents.append((mother, father))
            times.append(time)
        owners = self._owners.extend(2 * len(births))
        for name in ("id", "parent", "mate"):
            owners[name] = births[name].repeat(2)
        owners["time"], owners["male"] = np.repeat(times, 2), is_male.repeat(2)
        return self._new_nodes(-owners["time"]).reshape(-1, 2), parents

    def _new_nodes(self, times: NDArray[np.float64]) -> Nodes:
        first, zeros = self._tables.nodes.num_rows, np.zeros(len(times), np.int32)
        self._tables.nodes.append_columns(zeros.view(np.uint32), times, population=zeros)
        return np.arange(first, first + len(times), dtype=np.int32)

    def _add_edges(self, nodes: Nodes, sources: Nodes, is_male: NDArray[np.bool_]) -> None:
        """Add an edge for each stretch with one source. The sources are by node and place."""
        has_y = np.column_stack([np.zeros_like(is_male), is_male])[..., None]
        sources = np.where(np.where(has_y, self._on_x, self._on_y), NO_NODE, sources)
        sources = sources.reshape(nodes.size, len(self._places))
        sources = np.pad(sources, ((0, 0), (0, 1)), constant_values=NO_NODE)
        rows, places = np.nonzero(np.diff(sources, prepend=NO_NODE))
        # A stretch begins at each change to a source, and ends at the next change.
        begins = np.flatnonzero(sources[rows, places] != NO_NODE)
        self._tables.edges.append_columns(
            left=places[begins] * float(PLACE_LENGTH),
            right=places[begins + 1] * float(PLACE_LENGTH),
            parent=sources[rows[begins], places[begins]],
            child=nodes.ravel()[rows[begins]],
        )

    def _add_mutations(
        self, nodes: Nodes, alleles: NDArray[np.int16], inherited: NDArray[np.int16]
    ) -> None:
        """Add a mutation, at the time of the birth, for each allele that was not inherited."""
        found = np.flatnonzero((alleles != inherited) & (alleles != ABSENT))
        young, sides, sites = np.unravel_index(found, alleles.shape)
        # Founders bring a great many, so each different allele is put into words only once.
        site_count = len(self._map.sites)
        codes, which = np.unique(
            alleles[young, sides, sites].astype(np.int64) * site_count + sites, return_inverse=True
        )
        pairs = (divmod(code, site_count) for code in codes.tolist())
        texts = np.array([self._map.sites[at].allele_text(allele) for allele, at in pairs], "S")
        states, offsets = _packed(texts[which].tolist())
        self._tables.mutations.append_columns(
            site=sites.astype(np.int32),
            node=nodes[young, sides],
            time=-self._owners.rows["time"][nodes[young, sides]],
            derived_state=states,
            derived_state_offset=offsets,
        )

    def _simplify(self) -> None:
        """Keep only the ancestry of the living, whose nodes become the first, in order of id."""
        firsts = np.array([each.node for each in self._living.values()], np.int32)
        samples = np.column_stack([firsts, firsts + 1]).ravel()
        self._tables.sort()
        new_nodes = self._tables.simplify(
            samples,
            keep_input_roots=True,
            filter_sites=False,
            filter_populations=False,
            record_provenance=False,
        )
        is_kept = new_nodes != NO_NODE
        self._owners = GrowableArray(self._owners.rows[is_kept][new_nodes[is_kept].argsort()])
        self._living = {
            id: _Creature(2 * at, each.time, each.genome)
            for at, (id, each) in enumerate(self._living.items())
        }
        self._most_edges = max(SIMPLIFY_AT, 2 * self._tables.edges.num_rows)

    # Finishing

    def _count_time_back_from(self, step: int) -> None:
        """Make every time an age. Of a step's births, the last is a whole number of steps old."""
        born = self._owners.rows["time"]
        later = np.unique(born[born % 1 > 0])
        for table in (self._tables.nodes, self._tables.mutations):
            times = -table.time
            ages = step - times
            for time in later.tolist():
                is_then = times // 1 == time // 1
                ages[is_then] = step - times[is_then] + time % 1
            table.time = ages

    def _add_individuals(self) -> None:
        """Add an individual for each creature that still has a node, with the living first."""
        tskit, tables, owners = _tskit(), self._tables, self._owners.rows
        creatures = owners[np.sort(np.unique(owners["id"], return_index=True)[1])].tolist()
        rows = {id: row for row, (id, *_) in enumerate(creatures)}
        schema = tskit.MetadataSchema(_INDIVIDUAL_SCHEMA)
        sexes = (FEMALE, MALE) if self._map.has_sexes else ("", "")
        parents, metadata = [], []
        for id, parent, mate, _, is_male in creatures:
            parents += [rows.get(each, tskit.NULL) for each in (parent, mate or parent)]
            facts = {"id": id, "parent": parent, "mate": mate, "sex": sexes[is_male]}
            metadata.append(schema.encode_row(facts | {"alive": id in self._living}))
        packed, offsets = _packed(metadata)
        tables.individuals.set_columns(
            flags=np.zeros(len(creatures), np.uint32),
            parents=np.array(parents, np.int32),
            parents_offset=np.arange(0, len(parents) + 1, 2, dtype=np.uint64),
            metadata=packed,
            metadata_offset=offsets,
            metadata_schema=repr(schema),
        )
        tables.nodes.individual = np.array([rows[id] for id in owners["id"].tolist()], np.int32)

    def _anchor_living_roots(self) -> None:
        """Give each node of a living founder a parent of its own, one step older.

        tskit would otherwise read a founder with no young as missing data.
        """
        firsts = np.arange(0, 2 * len(self._living), 2, dtype=np.int32)
        roots = np.setdiff1d(firsts, self._tables.edges.child)[:, None] + np.array(SIDES, np.int32)
        anchors = self._new_nodes(self._tables.nodes.time[roots.ravel()] + 1)
        is_male = self._owners.rows["male"][roots[:, FATHER]]
        self._add_edges(roots, anchors.reshape(-1, 2, 1), is_male)


def _replayed(timeline: Timeline, notify: Notify, progress: Progress | None = None) -> Recorder:
    def begin(replay: Replay) -> Recorder:
        return Recorder(replay.run.simulation)

    check_tree_sequence(timeline.simulation)
    recorder, start, why = record_of_past(timeline, begin, progress)
    if start or why:
        notify(f"the roots of this tree sequence are those who were alive at step {start:,}{why}")
    return recorder


def _packed(items: list[bytes]) -> tuple[NDArray[np.int8], NDArray[np.uint64]]:
    """Make a ragged column and its offsets, as `tskit.pack_bytes` does, but many times faster."""
    offsets = np.cumsum([0, *map(len, items)], dtype=np.uint64)
    return np.frombuffer(b"".join(items), np.int8), offsets


def _tskit() -> ModuleType:
    try:
        import tskit
    except ImportError:
        raise SandboxError(
            f"a tree sequence needs the trees extra: pip install '{PACKAGE}[trees]'"
        ) from None
    return tskit
