"""Advice on fins, necks and wings: whether they work, and whether they pay at a place.

Each claim comes from a body that the kernels have developed, with one gene or another changed.
"""

from collections.abc import Iterator

from sandbox.kit.ecosystem.design import Advice, Remedy
from sandbox.kit.ecosystem.rules import TERM_SHIFT
from sandbox.util.wording import listed

from ..model.genes import GENE_NAMES, GENES, NECK, WINGS
from ..model.habitats import AT_SEA, FLIER_LIFT, HEAVIEST_FLIER
from ..model.records import SEA
from ..model.words import FLY
from ..observe.abilities import abilities_of, lift_of, metres, shares_within_reach
from .design import Design
from .site import Site

NOTABLE_LOSS = 0.2  # of the low forage
FEW_LEAVES, MOST_LEAVES = 0.25, 0.9  # of those that the longest neck would get
# What may keep a body on the ground, by gene: the value at which it does not, and the reason.
_BURDENS = {
    "wings": (GENES[WINGS].high, "its wings are too small"),
    "size": (HEAVIEST_FLIER, "it is too heavy"),
    "armour": (0, "its armour is too heavy"),
    "neck": (0, "its neck is too long"),
    "fins": (0, "its fins are too large"),
}


def notes_on_organs(design: Design, site: Site) -> list[str]:
    """Say what its organs let it do, and how much of each plant food they let it get here."""
    told = abilities_of(design.constants, design.body)
    if not design.can_fly:
        told.pop("Flight", None)  # which is among the advice
    if not (told and design.grazes and site.at):
        return [*told.values()]
    shares = [f"{share:.0%} of the {food}" for food, share in _shares(design, site).items()]
    return [*told.values(), *([f"Here it can get {listed(shares)}."] if shares else [])]


def on_ground(design: Design, site: Site) -> Iterator[Advice]:
    """Warn of a map on which it can be nowhere."""
    if site.at is None and design.body["habitat"] == AT_SEA:
        yield Advice("It can live only in the water, and this map has none.", _setting("fins", 0))
    elif site.at is None:
        yield Advice("This map has no open land, and no water that it can enter.")


def on_plant_food(design: Design, site: Site) -> Iterator[Advice]:
    """Warn of a frozen sea, and of fins or a neck that cost it food here and bring it none."""
    if not (design.grazes and site.at):
        return
    foods = _shares(design, site)
    if not foods:
        yield Advice("The sea here is frozen, and grows no seaweed.")
        return
    if "seaweed" not in foods and (loss := _loss(design, site, "fins", "forage")) >= NOTABLE_LOSS:
        yield Advice(
            f"It can get to no seaweed here, and its fins cost it {loss:.0%} of the forage.",
            _setting("fins", 0),
        )
    low = "forage" if "forage" in foods else "seaweed"
    if "leaves" not in foods and (loss := _loss(design, site, "neck", low)) >= NOTABLE_LOSS:
        yield Advice(
            f"No trees grow here, and its neck costs it {loss:.0%} of the {low}.",
            _setting("neck", 0),
        )
    elif "leaves" in foods and design.genes[NECK]:
        yield from _on_short_neck(design, site)


def on_flight(design: Design) -> Iterator[Advice]:
    """Warn of wings that do not lift it, and of rules to fly that can never work."""
    if design.can_fly:
        return
    flying = tuple(
        index
        for index, (_, action) in enumerate(design.genome.rules)
        if action >> TERM_SHIFT == FLY
    )
    if not (flying or design.genes[WINGS]):
        return
    changes = _changes_for_flight(design)
    why = "it has no wings"
    if design.genes[WINGS]:
        why = f"{listed([_BURDENS[name][1] for name in changes])}. "
        why += f"Its lift is {lift_of(design.body)}, and flight needs {FLIER_LIFT}"
    title = "Set " + listed([f"{name} to {value}" for name, value in changes.items()])
    failing = ", so “fly” never works" if flying else ""
    yield Advice(f"It cannot fly{failing}: {why}.", Remedy(title, changes), flying)


def _changes_for_flight(design: Design) -> dict[str, int]:
    """Take away whichever burden costs it the most lift, and so on until it can fly."""
    own, changes = dict(zip(GENE_NAMES, design.genes, strict=False)), dict[str, int]()
    while design.body_with(changes)["lift"] < FLIER_LIFT:
        options = [
            changes | {name: value}
            for name, (value, _) in _BURDENS.items()
            if name not in changes and (own[name] < value if name == "wings" else own[name] > value)
        ]
        changes = max(options, key=lambda each: design.body_with(each)["lift"])
    return changes


def _on_short_neck(design: Design, site: Site) -> Iterator[Advice]:
    def share_with(neck: int) -> float:
        return _shares(design, site, neck=neck)["leaves"]

    longest = GENES[NECK].high
    own, most = share_with(design.genes[NECK]), share_with(longest)
    if own < FEW_LEAVES * most:
        enough = next(at for at in range(0, longest + 1, 5) if share_with(at) >= MOST_LEAVES * most)
        trees = site.cells["trees"][site.cells["trees"] > 0].mean()
        yield Advice(
            f"Its neck is too short for the trees here, which are {metres(trees)} tall on average, "
            f"so it gets {own:.0%} of their leaves.",
            _setting("neck", enough),
        )


def _shares(design: Design, site: Site, **genes: int) -> dict[str, float]:
    """Give the mean share of each plant food here that it could get, with these genes changed."""
    cells, is_sea = site.cells, site.cells["ground"] == SEA
    low, leaves = shares_within_reach(design.constants, design.body_with(genes), cells)
    foods = {
        "forage": low[~is_sea],
        "seaweed": low[is_sea & cells["grows"]],
        "leaves": leaves[cells["trees"] > 0],
    }
    return {food: float(shares.mean()) for food, shares in foods.items() if len(shares)}


def _loss(design: Design, site: Site, organ: str, food: str) -> float:
    """Return how much of a food it loses to an organ, against the same body without it."""
    without = _shares(design, site, **{organ: 0})[food]
    return 1 - _shares(design, site)[food] / without if without else 0.0


def _setting(name: str, value: int) -> Remedy:
    return Remedy(f"Set {name} to {value}", {name: value})
