"""The species of a run: found by surveys, named, and kept in a tree.

A species is an observation. No rule reads a creature's species, so none of this can change a run.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.ecosystem.causes import MERGED, UNCLEAR
from sandbox.kit.report import Event

from ..land.geography import Geography
from ..model.causes import CAUSES
from ..model.diets import diet_from, eaten_by_diet
from ..model.foods import DIETS, GRAZER, HUNTER, SCAVENGER
from ..model.genes import RELATIVE, padded, trimmed
from ..model.names import species_name, unused_genus
from ..model.records import NONE, PX, Record, Rows
from .hues import clear_diet, first_hue, hue_for, suits
from .linking import linked_groups
from .sketch import WHOLE, showing_each_gene, sketch_of
from .tree import MAX_NAME, Species, SpeciesTree
from .ways_of_life import WayOfLife

NEW_SPECIES, EXTINCTION, MERGER = "new species", "extinction", "species merged"
FIRST_HUE = first_hue("grazer", ())
ENOUGH = 8  # members to show what a species is like
# Without `true_genera`, a later species gets a genus of its own, so that names are easy to tell.
GENUS_SIZE = 3
COMPARED = 64  # of each of two species, to tell whether they can breed again


def members_of(creatures: Rows) -> dict[int, NDArray[np.intp]]:
    """The rows of each living species, in order of key."""
    order = np.lexsort((creatures["key"], creatures["species"]))
    numbers, starts = np.unique(creatures["species"][order], return_index=True)
    return dict(zip(numbers.tolist(), np.split(order, starts[1:]), strict=False))


def mean_genes(creatures: Rows, rows: NDArray[np.intp]) -> list[float]:
    sums = creatures["genes"][rows].sum(axis=0, dtype=np.int64).tolist()
    counts = showing_each_gene(creatures["sex"][rows]).tolist()
    return trimmed([10 * total // count / 10 for total, count in zip(sums, counts, strict=True)])


def diet_shares(creatures: Rows, rows: NDArray[np.intp]) -> NDArray[np.float64]:
    """The share of their energy that these have had from each of plants, carrion and prey."""
    eaten = eaten_by_diet(creatures["ate"][rows].astype(np.int64)).sum(
        axis=0
    )  # whole numbers add up exactly
    return np.asarray(eaten / max(eaten.sum(), 1))


def diet_of(creatures: Rows, rows: NDArray[np.intp]) -> int:
    """The diet of a group, judged by all that its members have eaten."""
    return diet_from(*diet_shares(creatures, rows))


def _naming_diet(creatures: Rows, rows: NDArray[np.intp]) -> int:
    """The diet that a species' name and colour are drawn from. Saves depend on it."""
    shares = diet_shares(creatures, rows)
    if shares[HUNTER] > 0.5:
        return HUNTER
    return SCAVENGER if shares[SCAVENGER] + shares[HUNTER] > 0.5 else GRAZER


def _look(creatures: Rows, rows: NDArray[np.intp]) -> str:
    """Return "swimmer", "flier" or "browser", which have genera of their own, or else ""."""
    noun = WayOfLife.of_members(creatures, rows).noun
    return noun if noun in ("swimmer", "flier", "browser") else ""


def found(
    tree: SpeciesTree,
    creatures: Rows,
    rows: NDArray[np.intp],
    parent: int | None,
    step: int,
    true_genera: bool,
) -> Species:
    """Make these creatures a new species."""
    genes, diet = mean_genes(creatures, rows), _naming_diet(creatures, rows)
    key, taken = int(creatures["key"][rows[0]]), tree.names
    look = _look(creatures, rows)
    kind = look or DIETS[diet]
    own = unused_genus(kind, key, tree.genus_sizes if true_genera else ())
    if parent is None:
        hue = first_hue(DIETS[diet], living_hues(tree))
        name = f"{own} prima"
        name = species_name(None, kind, genes, key, taken) if name in taken else name
    else:
        elder = tree[parent]
        elder.sketch = None  # it included these
        hue = hue_for(DIETS[diet], elder.hue, living_hues(tree))
        first, *rest = elder.name.split()
        staying = np.setdiff1d(np.flatnonzero(creatures["species"] == parent), rows)
        is_alike = diet == elder.diet and look == _look(creatures, staying)
        size, changes = tree.genus_sizes[first], gene_changes(elder.genes, genes)
        if true_genera:  # a new genus inside one that has branched would cut that one in two
            stays = bool(rest) and (is_alike or size > 1)
            name = species_name(first if stays else own, kind, changes, key, taken, True)
        else:
            stays = len(rest) == 1 and not elder.designed and is_alike and size < GENUS_SIZE
            name = species_name(first if stays else None, kind, changes, key, taken)
    creatures["species"][rows], creatures["apart"][rows] = len(tree), 0
    tree.append(Species(name[:MAX_NAME], step, hue, genes, diet, parent))
    return tree[-1]


def gene_changes(old: Sequence[float], new: Sequence[float]) -> list[float]:
    """How far each gene has moved, on the scale that genetic distance uses."""
    pairs = zip(RELATIVE, padded(old), padded(new), strict=True)
    return [(b - a) * (200 / max(a + b, 1) if relative else 1) for relative, a, b in pairs]


def survey(
    tree: SpeciesTree, creatures: Rows, constants: Record, step: int, is_apart: NDArray[np.bool_]
) -> list[Event]:
    """Name the groups that have stayed apart, and join the species that can breed again.

    It marks in `is_apart` each creature that is not linked with the largest part of its species.
    """
    events = []
    for number, rows in members_of(creatures).items():
        parts = list(_parts_to_name(creatures, rows, constants, is_apart))
        staying = np.setdiff1d(rows, np.concatenate(parts)) if parts else rows
        elder = tree[number]
        elder.genes, elder.diet = mean_genes(creatures, staying), _naming_diet(creatures, staying)
        for part in parts:
            new = found(tree, creatures, part, number, step, constants["true_genera"])
            way = WayOfLife.of_members(creatures, part)
            kind = way if way.food or way.habitat else DIETS[GRAZER]
            text = f"{new.name}, a {kind}, and {elder.name} have split from a common ancestor"
            events.append(event_at(creatures[part[0]], step, NEW_SPECIES, text, new.name))
    return [*events, *_merge(tree, creatures, constants, step)]


def sketch_living(
    tree: SpeciesTree, creatures: Rows, land: Geography, step: int, is_diploid: bool
) -> None:
    """Sketch each species anew, unless too few are left. One whose diet has changed changes hue."""
    for number, rows in members_of(creatures).items():
        species = tree[number]
        if too_few(species, len(rows)):
            continue
        species.sketch = sketch_of(creatures, rows, land, step, is_diploid)
        diet = clear_diet(*(share / WHOLE for share in species.sketch.meals))
        if diet and not (species.designed or suits(species.hue, diet)):
            species.hue = hue_for(diet, species.hue, living_hues(tree))


def too_few(species: Species, members: int) -> bool:
    """Whether so many members would give a worse sketch than the one that it has."""
    return species.sketch is not None and members < min(ENOUGH, species.sketch.members)


def count_deaths(tree: SpeciesTree, dead: Rows) -> None:
    pairs = zip(dead["species"].tolist(), dead["cause"].tolist(), strict=True)
    for (number, cause), count in sorted(Counter(pairs).items()):
        deaths = tree[number].deaths
        deaths[CAUSES[cause]] = deaths.get(CAUSES[cause], 0) + count
        tree[number].deaths = dict(sorted(deaths.items()))


def mark_extinct(tree: SpeciesTree, counts: NDArray[np.int64], dead: Rows) -> list[Event]:
    """Close the record of each species whose last member is among `dead`, which is in order."""
    last = {int(each["species"]): each for each in dead[counts[dead["species"]] == 0]}
    events = []
    for number, each in sorted(last.items(), key=lambda item: (item[1]["died"], item[0])):
        step = tree[number].died = int(each["died"])
        name = tree[number].name
        events.append(event_at(each, step, EXTINCTION, f"{name} has died out", name, UNCLEAR))
    tree.close_ended(counts)
    return events


def event_at(
    creature: Record, step: int, kind: str, text: str, species: str = "", cause: str = ""
) -> Event:
    place = (int(creature["x"]) / PX, int(creature["y"]) / PX)
    return Event(step, kind, text, place, int(creature["id"]), species=species, cause=cause)


def living_hues(tree: SpeciesTree) -> set[int]:
    return {each.hue for each in tree.open.values() if each.died is None}


def _parts_to_name(
    creatures: Rows, rows: NDArray[np.intp], constants: Record, is_apart: NDArray[np.bool_]
) -> Iterator[NDArray[np.intp]]:
    """The largest part keeps the name. Young inherit `apart`, so a part is known again."""
    groups = linked_groups(constants, creatures, rows)
    sizes, before = np.bincount(groups[groups != NONE]), creatures["apart"][rows]
    creatures["apart"][rows], is_apart[rows] = 0, groups != sizes.argmax()
    for group in np.argsort(-sizes, kind="stable")[1:]:
        if sizes[group] < constants["species_members"]:
            break
        inside = groups == group
        surveys = np.sort(before[inside])[sizes[group] // 2] + 1
        creatures["apart"][rows[inside]] = surveys
        if surveys >= constants["species_surveys"]:
            yield rows[inside]


def _merge(tree: SpeciesTree, creatures: Rows, constants: Record, step: int) -> Iterator[Event]:
    """Each species is compared with its nearest living ancestor, and with its elder sister."""
    members = members_of(creatures)
    last_below: dict[int | None, int] = {}
    eldest = min(members, default=0)  # no earlier ancestor is alive
    for number in list(members):
        species, ancestor = tree[number], tree[number].parent
        while ancestor is not None and ancestor not in members:
            ancestor = tree.outlines[ancestor].parent if ancestor > eldest else None
        relatives = [each for each in (ancestor, last_below.get(ancestor)) if each in members]
        last_below[ancestor] = number
        linked = (
            each
            for each in relatives
            if each is not None
            and _interbreed(creatures, members[number], members[each], constants)
        )
        other = next(linked, None)
        species.linked = 0 if other is None else species.linked + 1
        if other is not None and species.linked >= constants["species_surveys"]:
            rows = members.pop(number)
            creatures["species"][rows] = species.merged_into = other
            species.died = step
            text = f"{species.name} has merged into {tree[other].name}"
            yield event_at(creatures[rows[0]], step, MERGER, text, species.name, MERGED)


def _interbreed(
    creatures: Rows, one: NDArray[np.intp], other: NDArray[np.intp], constants: Record
) -> bool:
    """Whether most of each species lie in one linked group."""
    one, other = one[:COMPARED], other[:COMPARED]
    groups = linked_groups(constants, creatures, np.concatenate([one, other]))
    first, second = np.split(groups, [len(one)])
    return bool(np.bincount(first).argmax() == np.bincount(second).argmax())
