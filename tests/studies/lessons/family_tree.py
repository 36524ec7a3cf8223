"""Whether DNA gives the true sister species, and how often traits mislead.

The lesson's true tree is the run's record of species. That is checked too, against the storms.
"""

from math import dist
from typing import NamedTuple

from sandbox.lessons.cladograms import nearest_first, nearest_to
from sandbox.lessons.specimens import collect
from sandbox.worlds.islands.editing.edits import Castaways

from .support import Lesson, each_seed, scenario, tell

THICK_FUR = 45


class Findings(NamedTuple):
    """A run with too few species fails every test."""

    five_species: bool = False
    dna_gives_sister: bool = False
    dna_gives_tree: bool = False
    traits_give_sister: bool = False
    traits_give_another: bool = False
    record_fits_storms: bool = False
    thick_fur_on_two_branches: bool = False


QUESTIONS = Findings(
    "five species, one on each island",
    "the true sister of A, and no other, is nearest to it in DNA",
    "joining the nearest in DNA gives the true tree, and no other",
    "the true sister of A, and no other, is nearest to it in traits",
    "another species is nearer to A in traits than its sister is",
    "the true tree is that of the storms",
    "the species with thick fur are not one branch",
)


def storm_ages(places, now):
    """Give the turns since the ancestors of each two specimens lived on one island."""
    schedule = scenario("family-tree").schedule
    storms = [
        (it.step, edit) for it in schedule for edit in it.edits if isinstance(edit, Castaways)
    ]
    islands = {place for _, storm in storms for place in (storm.at, storm.to)}
    homes = {letter: min(islands, key=lambda it: dist(it, at)) for letter, at in places.items()}

    def age(one, other):
        for step, storm in [(now, None), *storms[::-1]]:
            one, other = (storm.at if storm and it == storm.to else it for it in (one, other))
            if one == other:
                return now - step
        raise AssertionError("every island was settled from the first")

    return {(a, b): age(homes[a], homes[b]) for a in homes for b in homes}


def findings(seed, variant=None):
    run = Lesson("family-tree", seed, variant)
    wanted = scenario("family-tree").briefing.handout.lesson.specimens
    if not (found := collect(run.run_to(run.stop).simulation, wanted)):
        return Findings()
    letters, living = found.letters, run.simulation.population()
    rows = {each.letter: living.ids.tolist().index(each.id) for each in found.specimens}
    places = {at: [living.columns[each][row] for each in "xy"] for at, row in rows.items()}
    furry = [letter for letter, row in rows.items() if living.columns["fur"][row] >= THICK_FUR]
    oldest = max((found.ages[a, b] for a in furry for b in furry), default=0)
    by_traits = nearest_to("A", found.traits)
    return Findings(
        len(set(living.columns["island"][[*rows.values()]]))
        == 5
        == run.living["species"].nunique(),
        nearest_to("A", found.dna) == found.sisters,
        nearest_first(letters, found.dna) == found.true_trees,
        by_traits == found.sisters,
        not set(by_traits) & set(found.sisters),
        nearest_first(letters, storm_ages(places, run.stop)) == found.true_trees,
        any(found.ages[a, b] <= oldest for a in furry for b in letters if b not in furry),
    )


def family_tree(options):
    for arm in ("Unlike climates", "One climate"):
        found = each_seed(options, findings, variant=arm)
        for question, passed in zip(QUESTIONS, zip(*found, strict=True), strict=True):
            tell(f"{arm}, {question}", passed)


STUDIES = {"family-tree": family_tree}
