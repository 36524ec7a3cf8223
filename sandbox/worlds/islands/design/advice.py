"""What a design costs, and what would stop it from living."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from sandbox.errors import SandboxError
from sandbox.kit.ecosystem.design import (
    ALWAYS,
    NEVER,
    Advice,
    Appraisal,
    Remedy,
    advice_on_actions,
    advice_on_order,
    blockers,
    cannot_digest,
)
from sandbox.kit.ecosystem.rules import TARGET_BITS, TERM_SHIFT, Rule, RuleGenome
from sandbox.util.text import counted

from ..genetics.bodies import creatures_with
from ..genetics.fitting import fitted
from ..genetics.genome import FORM
from ..model import words
from ..model.genes import CARNIVORY, FUR, JAW, MARKER_BITS, SIZE
from ..model.params import IslandsParams
from ..model.records import NONE, constants_of
from ..model.words import BITE, CAN_AIM, CHASE, EAT, FOOD, MEAT, PLANTS, VERB_HAS_TARGET
from ..rules.body import develop_all
from ..species.linking import first_friend
from .site import Site

POOR_DIGESTION = 0.3  # of a meal's energy
NOTABLE_COST, NOTABLE_LOSS = 0.25, 0.2  # of the wrong fur, and of the wrong jaw
MANY_FRIENDS = 0.25  # of the grazers nearby
FEW_PREY = 10  # nearby
CANNOT_BREED = "It cannot breed."
MUST_MATE = "It cannot breed: with two sexes none can split, so it needs a rule to mate."
ENOUGH_PREY = 200  # on an island; with fewer, the ready-made hunter usually dies out

_SURE = (words.REST, words.TURN_LEFT, words.TURN_RIGHT)
_GAITS = tuple(code for code, verb in enumerate(words.VERBS) if verb.family == words.A_GAIT)
_VITAL = (EAT, BITE, CHASE, words.FLEE, words.MATE, words.SPLIT)


def is_possible(action: int) -> bool:
    verb = action >> TERM_SHIFT
    return bool(not VERB_HAS_TARGET[verb] or CAN_AIM[verb, action & TARGET_BITS])


class Design:
    """A genome, and what follows from its rules."""

    def __init__(self, genome: RuleGenome, params: IslandsParams) -> None:
        self.genome, self.genes, self.params = genome, genome.values, params
        try:
            packed = fitted(FORM.text(FORM.pack(genome)), params)
        except SandboxError:  # the Designer says why, since it knows the line
            packed = FORM.pack(genome)
        self.rows, _ = creatures_with([packed])
        self.blocked = _blockers(genome.rules, _SURE)
        self.actions = {
            (action >> TERM_SHIFT, action & TARGET_BITS)
            for index, (condition, action) in enumerate(genome.rules)
            if index not in self.blocked and condition != NEVER and is_possible(action)
        }
        self.verbs = {verb for verb, _ in self.actions}
        takes_any, self.carnivory = (EAT, FOOD) in self.actions, self.genes[CARNIVORY] / 100
        self.eats_plants = takes_any or (EAT, PLANTS) in self.actions
        self.eats_meat = (
            BITE in self.verbs
            or (EAT, MEAT) in self.actions
            or (takes_any and self.genes[CARNIVORY] >= params.meat_threshold)
        )
        self.from_plants = (1 - self.carnivory) * (1 - params.mixed_diet_loss * self.carnivory)
        self.from_meat = params.meat_yield * self.carnivory
        self.grazes = self.eats_plants and self.from_plants >= POOR_DIGESTION


def appraise(design: Design, site: Site) -> Appraisal:
    params, creatures = design.params, design.rows
    develop_all(constants_of(params, 0), creatures)
    cost = float(creatures["upkeep"][0]) * (
        1 + _cost_of_fur(design, site) + _cost_of_seasons(params)
    )
    young = (params.body_energy + params.birth_energy) * design.genes[SIZE] / 100
    has_rivals = design.genes[CARNIVORY] >= params.meat_threshold and params.rival_upkeep > 0
    alone = "" if params.has_sexes else f", or {young * params.split_cost:,.0f} alone"
    summary = (
        f"Resting here costs {cost:,.1f} energy a turn{', more among rivals' * has_rivals}. "
        f"An offspring costs {young:,.0f} between two parents{alone}. "
        f"It dies of old age after {creatures['lifespan'][0]:,} turns."
    )
    advice = (
        *_on_living(design),
        *_on_rules(design),
        *_on_prey(design, site),
        *_on_climate(design, site),
    )
    return Appraisal(cost, summary, advice, site.at, site.suited)


def why_starved(design: Design, site: Site) -> str:
    advice = (*_on_living(design), *_on_climate(design, site))
    harmless = {CANNOT_BREED, MUST_MATE}
    if design.grazes:  # a bite that feeds it little does not starve one that lives on plants
        harmless.add(cannot_digest("meat", design.from_meat))
    if faults := [each.text for each in advice if each.text not in harmless]:
        return " ".join(faults)
    return f"It found too little {'food' if design.grazes else 'meat'}."


def _blockers(rules: Sequence[Rule], ending: Sequence[int]) -> dict[int, int]:
    sometimes = words.SOMETIMES << TERM_SHIFT
    return blockers(rules, lambda action: action >> TERM_SHIFT in ending, random=(sometimes,))


def _on_living(design: Design) -> Iterator[Advice]:
    written = {action >> TERM_SHIFT for _, action in design.genome.rules if is_possible(action)}

    def adding(verbs: set[int], rule: str) -> Remedy | None:
        """A rule that is there but never reached has its own remedy."""
        return None if verbs & written else Remedy("Add a rule", new_rules=(rule,))

    plants, meat = design.eats_plants, design.eats_meat
    if not (plants or meat):
        yield Advice("It never eats.", adding({EAT, BITE}, "feel food -> eat food"))
    elif not (meat or design.grazes):
        yield Advice(
            cannot_digest("plants", design.from_plants), Remedy("Lower carnivory", {"carnivory": 0})
        )
    elif design.from_meat < POOR_DIGESTION and (BITE in design.verbs or not design.grazes):
        yield Advice(
            cannot_digest("meat", design.from_meat), Remedy("Raise carnivory", {"carnivory": 95})
        )
    if design.params.has_sexes:
        if words.MATE not in design.verbs:
            yield Advice(MUST_MATE, adding({words.MATE}, "full -> mate"))
    elif not design.verbs & (breeding := {words.MATE, words.SPLIT}):
        yield Advice(CANNOT_BREED, adding(breeding, "always -> split"))
    if not design.verbs & {*_GAITS, CHASE}:
        yield Advice("It never goes looking for food. Give it a rule to move or to chase.")


def _on_rules(design: Design) -> Iterator[Advice]:
    rules = design.genome.rules
    yield from advice_on_order(rules, design.blocked)
    seldom = {
        index: blocker
        for index, blocker in _blockers(rules, _SURE + _GAITS).items()
        if index not in design.blocked
        and rules[index][1] >> TERM_SHIFT in _VITAL
        and rules[blocker][0] == ALWAYS
    }
    yield from advice_on_order(rules, seldom, "hardly ever")
    yield from advice_on_actions(FORM, rules, is_possible)


def _on_prey(design: Design, site: Site) -> Iterator[Advice]:
    grazers, params = site.grazers, design.params
    needs_meat = design.eats_meat and not design.grazes
    if needs_meat and site.all_grazers < ENOUGH_PREY:
        yield Advice(
            f"It needs meat, and can reach only {counted(site.all_grazers, 'grazer')} on foot. "
            f"Move the view to an island with {ENOUGH_PREY} or more."
        )
    elif needs_meat and len(grazers) < FEW_PREY:
        yield Advice("It needs meat, and few grazers live here. Move the view to a herd.")
    bitten = {target for verb, target in design.actions if verb == BITE}
    if not len(grazers):
        return
    if bitten == {words.STRANGER}:
        constants, packed = constants_of(params, 0), FORM.pack(design.genome)
        creature = design.rows[0]
        friends = sum(
            first_friend(constants, creature, grazers[row : row + 1]) != NONE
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
