"""Whether the story finds the cause of an extinction, when the cause was planted.

    python -m tests.studies.causes planted

Each seed's mature world is given each act, and is compared with its untouched future. What counts
as right and as wrong is fixed in `PLANTED`, and on the study's page.
"""

import json
from collections import Counter

import numpy as np

from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem import causes
from sandbox.kit.ecosystem.rules import RuleGenome
from sandbox.kit.edits import Ramp, Release, Reseed
from sandbox.util.threads import using_threads
from sandbox.worlds.islands.editing.edits import Meteor, Put
from sandbox.worlds.islands.genetics.bodies import creatures_with
from sandbox.worlds.islands.genetics.genome import FORM
from sandbox.worlds.islands.model.genes import ARMOUR, CARNIVORY, ORNAMENT, PREFERENCE
from sandbox.worlds.islands.model.params import IslandsParams
from sandbox.worlds.islands.model.records import CELL, PX, constants_of
from sandbox.worlds.islands.rules.body import develop_all
from sandbox.worlds.islands.rules.space import could_enter
from sandbox.worlds.islands.species.survey import EXTINCTION, members_of
from sandbox.worlds.islands.species.ways_of_life import WayOfLife

from .islands import ask
from .mature import mature_world

LATER = 6_000  # turns that are watched after the act
PLANTED = {
    "flood": causes.DROWNED,
    "cold": causes.COLD,
    "heat": causes.HEAT,
    "drought": causes.HUNGER,
    "hunter": causes.HUNTERS,
    "rival": causes.COMPETITION,
    "meteor": causes.METEOR,
}
UNTOUCHED, RESEEDED = "untouched", "reseeded"
# Without an act, no extinction can have these causes, or be put down to these.
OF_ACTS = {causes.DROWNED, causes.COLD, causes.HEAT, causes.METEOR, causes.VOLCANO}
OF_ACTS |= {causes.REMOVED, causes.STRANDED}
WORDS_OF_ACTS = ("you ", "drought", "flood", "meteor", "the cold", "the heat", "plant", "rising")
HUNTER = """
size: 130
speed: 220
sight: 200
carnivory: 100
armour: 0
marker: 00ff00ff00ff00ff
always -> bite stranger
full -> mate
always -> split
feel food -> eat food
always -> chase stranger
sometimes -> turn right
always -> move
always -> turn left
"""
HUNTERS, RIVALS_EACH = 100, 2


def rivals(state):
    """Copy each member of the plant eaters twice, as a new species that pays for no defence."""
    living = state.creatures
    for rows in members_of(living).values():
        if len(rows) >= 12 and WayOfLife.of_members(living, rows).food in ("forage", "canopy"):
            rows = rows[living["aloft"][rows] == 0]
            typical = FORM.read(state.species[living["species"][rows[0]]].sketch.genome)
            *genes, marker = typical.values
            for gene in (CARNIVORY, ARMOUR, ORNAMENT, PREFERENCE):
                genes[gene] = 0
            # The chromosomes are left out, since they would overrule these genes and this marker.
            text = FORM.text(FORM.pack(RuleGenome((*genes, marker ^ 0xFFFF_FFFF), typical.rules)))
            yield text, living[np.tile(rows, RIVALS_EACH)]


def edits_of(act, state):
    """The gradual acts are as large and as slow as the window's powers."""
    living = state.creatures
    match act:
        case "flood":
            return [Ramp({"sea_level": 300}, 2_000)]
        case "cold" | "heat":
            return [Ramp({"warmth": -12 if act == "cold" else 12}, 3_000)]
        case "drought":
            return [Ramp({"rain": 0.3}, 2_000)]
        case "hunter":
            return [Release(HUNTER, HUNTERS)]
        case "rival":
            return [
                Put(places, (text,))
                for text, rows in rivals(state)
                if (places := open_places(state, text, rows))
            ]
        case "meteor":
            target = living[living["key"].argmin()]
            return [Meteor((float(target["x"] / PX), float(target["y"] / PX)))]
    return [Reseed(1, fork=True)] if act == RESEEDED else []


def open_places(state, text, rows):
    """Keep the places that a typical member can be in."""
    body, _ = creatures_with([FORM.parse(text)])
    develop_all(constants_of(IslandsParams(), 0), body)
    rows = rows[could_enter(body[0], state.land[rows["y"] // CELL, rows["x"] // CELL])]
    return tuple(zip((rows["x"] / PX).tolist(), (rows["y"] / PX).tolist(), strict=True))


def extinctions(start, act):
    """Play one future, and list its extinctions. `is_old` marks a species older than the act."""
    simulation, old = start.copy(), {each.name for each in start.state.species.outlines}
    events = [each for edit in edits_of(act, start.state) for each in simulation.apply(edit).events]
    if act in ("hunter", "rival"):
        counts = simulation.state.species_counts()[: len(start.state.species)]
        assert (counts == start.state.species_counts()).all(), "the newcomers joined a resident"
    while (left := start.step + LATER - simulation.step) > 0:
        events += simulation.advance(left)[0].events
    return [
        {"species": it.species, "cause": it.cause, "text": it.text, "is_old": it.species in old}
        for it in events
        if it.kind == EXTINCTION
    ]


def futures_of(seed, folder):
    """Give the extinctions of each of a seed's futures, from a file if they have been played."""
    if not (path := folder / f"causes-{seed}.json").exists():
        start = Timeline.begin(mature_world(seed)).simulation
        with using_threads(1):
            found = {act: extinctions(start, act) for act in (UNTOUCHED, RESEEDED, *PLANTED)}
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(found), encoding="utf-8")
    return json.loads(path.read_text(encoding="utf-8"))


def extra(runs, act):
    """List the ends of species that lived before the act, and that outlive its untouched future."""
    return [
        each
        for futures in runs
        for each in futures[act]
        if each["is_old"] and each["species"] not in {it["species"] for it in futures[UNTOUCHED]}
    ]


def report(runs):
    print("| Act | Extinctions | Planted cause | Unclear | Wrong | The wrong causes |")
    print("| --- | --- | --- | --- | --- | --- |")
    totals = Counter()
    for act, cause in PLANTED.items():
        found = Counter(each["cause"] for each in extra(runs, act))
        right, unclear = found.pop(cause, 0), found.pop(causes.UNCLEAR, 0)
        counts = Counter(right=right, unclear=unclear, wrong=found.total())
        totals.update(counts)
        print(f"| {act} | {shares(counts)} | {listing(found)} |")
    print(f"| all | {shares(totals)} | |")
    print(
        "By chance, in a reseeded future:",
        listing(Counter(it["cause"] for it in extra(runs, RESEEDED))),
    )
    natural = [each for futures in runs for each in futures[UNTOUCHED]]
    print("In the untouched futures:", listing(Counter(each["cause"] for each in natural)))
    blamed = [
        each
        for each in natural
        if each["cause"] in OF_ACTS or any(word in each["text"] for word in WORDS_OF_ACTS)
    ]
    print(f"Blamed on an act that was never made: {len(blamed)} of {len(natural)}")


def shares(counts):
    cells = (f"{count} ({count / max(counts.total(), 1):.0%})" for count in counts.values())
    return " | ".join([str(counts.total()), *cells])


def listing(counts):
    return ", ".join(f"{cause} {count}" for cause, count in counts.most_common())


def planted(options):
    seeds = range(options.first_seed, options.first_seed + (options.seeds or 30))
    report([futures_of(seed, options.out) for seed in seeds])


if __name__ == "__main__":
    ask({"planted": planted}, __doc__)
