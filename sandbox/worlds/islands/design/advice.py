"""What a design costs, and what would stop it from living."""

from collections.abc import Iterator
from hashlib import sha256

from sandbox.kit.ecosystem.design import (
    ALWAYS,
    Advice,
    Appraisal,
    Remedy,
    advice_on_actions,
    advice_on_order,
    cannot_digest,
)
from sandbox.kit.ecosystem.rules import TERM_SHIFT
from sandbox.util.text import counted

from ..genetics.genome import FORM
from ..model import words
from ..model.genes import CARNIVORY, FUR, JAW, MARKER_BITS, SIZE
from ..model.habitats import AT_SEA
from ..model.params import IslandsParams
from ..model.records import NONE
from ..model.words import BITE, CHASE, EAT
from ..species.linking import first_friend
from . import organs
from .design import POOR_DIGESTION, SURE_VERBS, Design, blocked_by, is_possible
from .site import Site

NOTABLE_COST, NOTABLE_LOSS = 0.25, 0.2  # of the wrong fur, and of the wrong jaw
MANY_FRIENDS = 0.25  # of the grazers nearby
CARNIVORE = 95  # the carnivory that a meat eater is advised to have
FEW_PREY = 10  # nearby
CANNOT_BREED = "It cannot breed."
MUST_MATE = "It cannot breed: with two sexes none can split, so it needs a rule to mate."
ENOUGH_PREY = 200  # on an island; with fewer, the ready-made hunter usually dies out

_GAITS = tuple(code for code, verb in enumerate(words.VERBS) if verb.family == words.A_GAIT)
_VITAL = (EAT, BITE, CHASE, words.FLEE, words.MATE, words.SPLIT)


def appraise(design: Design, site: Site) -> Appraisal:
    params, body = design.params, design.body
    cost = float(body["upkeep"]) * (1 + _cost_of_fur(design, site) + _cost_of_seasons(params))
    young = (params.body_energy + params.birth_energy) * design.genes[SIZE] / 100
    has_rivals = design.genes[CARNIVORY] >= params.meat_threshold and params.rival_upkeep > 0
    alone = "" if params.has_sexes else f", or {young * params.split_cost:,.0f} alone"
    summary = (
        f"Resting here costs {cost:,.1f} energy a turn{', more among rivals' * has_rivals}. "
        f"An offspring costs {young:,.0f} between two parents{alone}. "
        f"It dies of old age after {body['lifespan']:,} turns."
    )
    advice = (
        *organs.on_ground(design, site),
        *_on_living(design),
        *_on_rules(design),
        *organs.on_flight(design),
        *organs.on_plant_food(design, site),
        *_on_prey(design, site),
        *_on_climate(design, site),
    )
    notes = tuple(organs.notes_on_organs(design, site))
    return Appraisal(cost, summary, advice, site.at, site.suited, notes)


def why_starved(design: Design, site: Site) -> str:
    if design.body["habitat"] == AT_SEA and not site.is_as_asked:
        return "It was out of the water, where a swimmer can hardly move or feed."
    advice = (*_on_living(design), *organs.on_plant_food(design, site), *_on_climate(design, site))
    harmless = {CANNOT_BREED, MUST_MATE}
    if design.grazes:  # a bite that feeds it little does not starve one that lives on plants
        harmless.add(cannot_digest("meat", design.from_meat))
    if faults := [each.text for each in advice if each.text not in harmless]:
        return " ".join(faults)
    return f"It found too little {'food' if design.grazes else 'meat'}."


def _gaits_of(design: Design) -> tuple[int, ...]:
    """List the verbs that take it straight ahead, and so nearly always work."""
    return (*_GAITS, words.FLY) if design.can_fly else _GAITS


def _on_living(design: Design) -> Iterator[Advice]:
    written = {action >> TERM_SHIFT for _, action in design.genome.rules if is_possible(action)}

    def adding(verbs: set[int], rule: str) -> Remedy | None:
        """A rule that is there but never reached has its own remedy."""
        return None if verbs & written else Remedy("Add a rule", new_rules=(rule,))

    plants, meat = design.eats_plants, design.eats_meat
    could_digest_more = design.from_meat < POOR_DIGESTION and design.genes[CARNIVORY] < CARNIVORE
    if not (plants or meat):
        yield Advice("It never eats.", adding({EAT, BITE}, "feel food -> eat food"))
    elif not (meat or design.grazes):
        yield Advice(
            cannot_digest("plants", design.from_plants), Remedy("Lower carnivory", {"carnivory": 0})
        )
    elif could_digest_more and (BITE in design.verbs or not design.grazes):
        yield Advice(
            cannot_digest("meat", design.from_meat),
            Remedy("Raise carnivory", {"carnivory": CARNIVORE}),
        )
    if design.params.has_sexes:
        if words.MATE not in design.verbs:
            yield Advice(MUST_MATE, adding({words.MATE}, "full -> mate"))
    elif not design.verbs & (breeding := {words.MATE, words.SPLIT}):
        yield Advice(CANNOT_BREED, adding(breeding, "always -> split"))
    if not design.verbs & {*_gaits_of(design), CHASE}:
        yield Advice("It never goes looking for food. Give it a rule to move or to chase.")


def _on_rules(design: Design) -> Iterator[Advice]:
    rules = design.genome.rules
    yield from advice_on_order(rules, design.blocked)
    seldom = {
        index: blocker
        for index, blocker in blocked_by(rules, SURE_VERBS + _gaits_of(design)).items()
        if index not in design.blocked
        and rules[index][1] >> TERM_SHIFT in _VITAL
        and rules[blocker][0] == ALWAYS
    }
    yield from advice_on_order(rules, seldom, "hardly ever")
    yield from advice_on_actions(FORM, rules, is_possible)


def _on_prey(design: Design, site: Site) -> Iterator[Advice]:
    grazers, params = site.grazers, design.params
    needs_meat = site.at and design.eats_meat and not design.grazes
    if needs_meat and site.all_grazers < ENOUGH_PREY:
        how, advice = "on foot", f"Move the view to an island with {ENOUGH_PREY} or more."
        if design.body["habitat"] == AT_SEA:
            how, advice = "in the water", f"Wait until {ENOUGH_PREY} or more live there."
        elif design.body["deepest"]:
            how = "on foot or by wading"
        few = counted(site.all_grazers, "grazer")
        yield Advice(f"It needs meat, and can reach only {few} {how}. {advice}")
    elif needs_meat and len(grazers) < FEW_PREY:
        yield Advice("It needs meat, and few grazers live here. Move the view to a herd.")
    bitten = {target for verb, target in design.actions if verb == BITE}
    if not len(grazers):
        return
    if bitten == {words.STRANGER}:
        packed = FORM.pack(design.genome)
        friends = sum(
            first_friend(design.constants, design.body, grazers[row : row + 1]) != NONE
            for row in range(len(grazers))
        )
        if friends >= MANY_FRIENDS * len(grazers):
            marker = int.from_bytes(sha256(packed).digest()[: MARKER_BITS // 8])
            yield Advice(
                "It counts the grazers here as friends, so “bite stranger” will miss them.",
                Remedy("Make it a new species", {"marker": marker}),
            )
    limit = design.genes[SIZE] / params.size_margin
    if bitten == {words.SMALLER} and (grazers["genes"][:, SIZE] <= limit).mean() < MANY_FRIENDS:
        yield Advice("The grazers here are not clearly smaller, so “bite smaller” will miss them.")


def _cost_of_fur(design: Design, site: Site) -> float:
    return design.params.fur_upkeep * ((design.genes[FUR] - site.best_fur) / 100) ** 2


def _cost_of_seasons(params: IslandsParams) -> float:
    """What the seasons add over a year, since no fur suits both summer and winter."""
    swing = params.seasons * params.season_swing / (params.bare_warmth - params.furry_warmth)
    return params.fur_upkeep * swing**2 * 8 / 15  # the mean square of the wave in `season_warmth`


def _on_climate(design: Design, site: Site) -> Iterator[Advice]:
    fur, jaw = site.suited["fur"], site.suited["jaw"]
    if (extra := _cost_of_fur(design, site)) >= NOTABLE_COST and design.genes[FUR] != fur:
        amount = "much" if design.genes[FUR] > fur else "little"
        degrees = str(round(site.warmth)).replace("-", "−")
        yield Advice(
            f"It has too {amount} fur for {degrees} °C, which adds {extra:.0%} to its upkeep.",
            Remedy(f"Set fur to {fur}", {"fur": fur}),
        )
    loss = 1 - 1 / (1 + design.params.jaw_loss * ((design.genes[JAW] - jaw) / 100) ** 2)
    if design.grazes and loss >= NOTABLE_LOSS:
        depth = "deep" if design.genes[JAW] > jaw else "shallow"
        yield Advice(
            f"Its jaw is too {depth} for the plants here, so it loses {loss:.0%} of each meal.",
            Remedy(f"Set jaw to {jaw}", {"jaw": jaw}),
        )
