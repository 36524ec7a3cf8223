"""Builds the Inspector's description of one thing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sandbox.kit.ecosystem.activity import CreatureInspection, Phrasebook
from sandbox.kit.ecosystem.rules import TARGET_BITS, TERM_SHIFT, Outcome, RuleDetail
from sandbox.kit.report import Gauge, Inspection
from sandbox.util.text import counted

from ..model.body import FULLNESS, USUAL_BODY
from ..model.causes import OPERATORS
from ..model.constants import FRUITS_AT, RIPE_ENERGY, SPLIT_ENERGY, VALID_TARGETS
from ..model.genome import FORM, Genome
from ..model.kinds import BIOTS, EGG, FUNGUS, HEADINGS, KINDS, LOG, ROCK, SPECIES
from ..model.outcomes import BUSY, NO_TARGET, NOT_REACHED, OUTCOMES, UP_A_TREE
from ..model.params import BiotsParams
from ..model.words import (
    DRY,
    MAX_RULES,
    NEW_MOON,
    SENSES,
    TARGET_KINDS,
    TARGET_NAMES,
    WANING_MOON,
    WET,
)
from ..rules.actions import poison_of
from ..rules.decision import decide
from ..rules.senses import NEEDED_TO_BREED
from ..rules.turn import moon_at, season_at
from ..rules.upkeep import upkeep_of
from ..space.field import NONE, Record
from ..space.settings import settings_of
from ..state.batch import Batch
from ..state.state import BiotsState
from .frames import looks_of
from .view import LOOKS, PLAIN

Explained = tuple[Outcome | None, str]
_UNREAD: Sequence[Explained] = [(None, "")] * MAX_RULES
_UNCOUNTED = ("food", "fruit", "meat", "dead wood", "kin")
PHRASES = Phrasebook(
    verbs={
        "relax": "Sleeping",
        "turn": "Turning {}",
        "crawl": "Crawling",
        "move": "Walking",
        "run": "Running",
        "jump": "Jumping",
        "retreat": "Backing away",
        "strafe": "Stepping {}",
        "curve": "Curving {}",
        "eat": "Eating {}",
        "attack": "Attacking {}",
        "grab": "Grabbing {}",
        "push": "Pushing {}",
        "split": "Dividing in two",
        "mate": "Mating",
        "lay": "Laying eggs",
        "flip": "Turning round",
        "climb": "Climbing a tree",
        "carry": "Picking up {}",
        "drop": "Putting down its load",
    },
    things={
        name: f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
        for name in TARGET_NAMES
        if name not in _UNCOUNTED
    },
    states={"pain": "in pain", "full": "well fed", "juvenile": "young", "ancient": "old"},
)


@dataclass(frozen=True)
class Detail:
    """The `detail` of every Inspection. Only biots and eggs have rules."""

    kind: int  # into KINDS
    look: int  # into LOOKS
    heading: int
    hue: int
    season: int
    rules: tuple[RuleDetail, ...] = ()
    firing: int | None = None  # the rule that acted on its last turn; None if none did
    idle_share: float = 0  # of its turns, those on which no rule acted
    slow_meals: bool = False  # whether those include turns spent on a meal
    body: tuple[int, ...] = ()  # a value for each of TRAITS, if any is unusual or they evolve
    species_body: tuple[float, ...] = ()  # the means of its living species, while it lives
    immune: bool = False  # whether its immune genes matter


def inspect(state: BiotsState, params: BiotsParams, id: int) -> Inspection | None:
    slot = state.slot_of(id)
    if slot is None:
        return None
    contents, season = state.contents, season_at(settings_of(params), state.step)
    thing = contents.things[slot]
    if thing["life"] == NONE:
        [look] = looks_of(contents.things[[slot]], params, np.arange(0), contents.lives[:0])
        plain = _describe_thing(thing, int(look), season)
        if thing["kind"] != FUNGUS:
            return plain
        poison = f"costs its eater {poison_of(settings_of(params), thing):,} energy"
        return replace(plain, facts={"Poison": poison, **plain.facts})
    bearer = contents.pick(np.array([slot]))
    if thing["kind"] == EGG:
        return _describe_egg(bearer, params, season)
    biot = _describe_biot(bearer, params, season, _outcomes(state, params, slot, bearer))
    facts = _condition_facts(state, params, bearer) | _sky_facts(bearer, state.step, season)
    kin = contents.things["life"][state.slots(1 << int(thing["kind"]))]
    means = tuple(contents.lives["body"][kin].mean(axis=0).tolist())
    return replace(
        biot,
        facts={**biot.facts, **facts},
        detail=replace(biot.detail, species_body=means),
        doing=PHRASES.activity(biot.detail.rules, int(bearer.lives[0]["busy"])),
    )


def _outcomes(state: BiotsState, params: BiotsParams, slot: int, biot: Batch) -> list[Explained]:
    codes = np.full(MAX_RULES, BUSY if biot.lives[0]["busy"] else NOT_REACHED, np.int8)
    decide(state.field_to_read(params), slot, codes, False)
    outcomes: list[Explained] = [OUTCOMES[each] for each in codes]
    for index in np.flatnonzero(codes == NO_TARGET):
        action = int(biot.rules[index]["action"])
        targets = TARGET_KINDS[biot.lives[0]["species"], action & TARGET_BITS]
        prey = targets & VALID_TARGETS[action >> TERM_SHIFT]
        if not biot.lives[0]["aloft"] and _is_under_climber(state, params, slot, prey & BIOTS):
            outcomes[index] = UP_A_TREE
    return outcomes


def _is_under_climber(state: BiotsState, params: BiotsParams, slot: int, kinds: int) -> bool:
    things, lives = state.contents.things, state.contents.lives
    if not (kinds and lives["aloft"].any()):
        return False
    others = things.take(state.slots(kinds))
    distances = np.hypot(others["x"] - things[slot]["x"], others["y"] - things[slot]["y"])
    return bool(lives["aloft"][others["life"][distances <= params.reach]].any())


def _condition_facts(state: BiotsState, params: BiotsParams, biot: Batch) -> dict[str, str]:
    facts, life = {}, biot.lives[0]
    if params.upkeep:
        facts["Upkeep"] = f"{params.upkeep * upkeep_of(life):.1f} energy a turn"
    if params.parasites:
        facts["Parasites"] = f"{params.parasites * life['infection'] / 1000:.1f} energy a turn"
    if life["venom"]:
        facts["Bitten"] = f"venom will take {life['venom']:,} turns of its life"
    if life["load"] and (slot := state.slot_of(life["load"])) is not None:
        load = state.contents.things[slot]
        if all(load[axis] == biot.things[0][axis] for axis in "xy"):
            facts["Carrying"] = f"{KINDS[load['kind']]} {load['id']}"
    if life["aloft"]:
        facts["Aloft"] = "out of reach from the ground"
    return facts


def _sky_facts(biot: Batch, step: int, season: int) -> dict[str, str]:
    """The moon's phase, and wet or dry, if the biot's rules mention them."""
    senses = set((biot.rules["condition"] >> TERM_SHIFT).tolist())
    signs = (range(NEW_MOON, WANING_MOON + 1), moon_at(step)), ((WET, DRY), season % 2)
    named = [SENSES[words[now]].text for words, now in signs if senses.intersection(words)]
    return {"Sky": ", ".join(named)} if named else {}


def describe_dead(biot: Batch, params: BiotsParams) -> Inspection:
    life = biot.lives[0]
    biot.things["kind"] = life["species"]
    season = season_at(settings_of(params), int(life["died"]))
    record = _describe_biot(biot, params, season, _UNREAD)
    facts = {"Lived": counted(int(biot.things[0]["age"]), "turn")}
    return replace(record, gauges=(), facts=facts, killer=int(life["killer"]))


def _describe_thing(thing: Record, look: int, season: int) -> Inspection:
    kind, energy = int(thing["kind"]), int(thing["energy"])
    most = int(FRUITS_AT[kind] or RIPE_ENERGY[kind] or SPLIT_ENERGY)
    gauges = [Gauge("Energy", max(energy, 0), max(most, energy), f"{energy:,}")]
    facts = {}
    if kind in (ROCK, FUNGUS, LOG):
        gauges = []
    if FRUITS_AT[kind]:
        facts["Fruits at"] = f"{FRUITS_AT[kind]} energy"
    if thing["permanent"]:
        facts["Permanent"] = "never ages, and cannot be hurt or pushed"
    else:
        age, max_age = int(thing["age"]), max(int(thing["max_age"]), 0)
        gauges.append(Gauge("Age", age, max(max_age, age, 1), f"{age:,} of {max_age:,}"))
    return Inspection(
        int(thing["id"]),
        f"{KINDS[kind].capitalize()} {thing['id']}",
        "" if look == PLAIN else LOOKS[look],
        tuple(gauges),
        facts,
        at=(float(thing["x"]), float(thing["y"])),
        detail=Detail(kind, look, int(thing["heading"]), 0, season),
    )


def _describe_bearer(
    bearer: Batch, params: BiotsParams, season: int, outcomes: Sequence[Explained]
) -> Inspection:
    life, genome = bearer.lives[0], bearer.genomes()[0]
    look = int(looks_of(bearer.things, params, np.arange(1), bearer.lives)[0])
    plain = _describe_thing(bearer.things[0], look, season)
    read, fired = Genome.unpack(genome), bearer.rules["fired"].tolist()
    turns, words = max(sum(fired) + int(life["idle"]), 1), FORM.vocabulary
    rules = tuple(
        RuleDetail(
            words.conditions[condition], words.actions[action], depth, times / turns, *outcome
        )
        for (condition, action), depth, times, outcome in zip(
            read.rules, FORM.depths(read.rules), fired, outcomes, strict=False
        )
    )
    detail = replace(
        plain.detail,
        hue=int(life["hue"]),
        rules=rules,
        firing=None if life["firing"] == NONE else int(life["firing"]),
        idle_share=int(life["idle"]) / turns,
        body=read.body if params.body_genes or read.body != USUAL_BODY else (),
        slow_meals=params.handling + params.chewing > 0,
        immune=params.parasites > 0,
    )
    return replace(plain, genome=FORM.text(genome), detail=detail)


def _describe_egg(egg: Batch, params: BiotsParams, season: int) -> Inspection:
    life = egg.lives[0]
    subtitle = f"{SPECIES[life['species']]}, generation {life['generation']:,}"
    bearer = _describe_bearer(egg, params, season, _UNREAD)
    facts = {"Origin": OPERATORS[life["operator"]], **bearer.facts}
    return replace(bearer, subtitle=subtitle, facts=facts)


def _describe_biot(
    biot: Batch, params: BiotsParams, season: int, outcomes: Sequence[Explained]
) -> CreatureInspection:
    thing, life = biot.things[0], biot.lives[0]
    bearer = _describe_bearer(biot, params, season, outcomes)
    energy, *others = bearer.gauges
    full = int(NEEDED_TO_BREED[life["operator"]] + life["body"][FULLNESS])
    facts = {"Heading": HEADINGS[thing["heading"]]}
    if life["seed"] != NONE:
        facts["Carrying a seed of"] = KINDS[life["seed"]]
    return replace(
        CreatureInspection(**vars(bearer), offspring=int(life["offspring"])),
        subtitle=f"generation {life['generation']:,}",
        gauges=(replace(energy, most=max(full, energy.value)), *others),
        facts={**bearer.facts, **facts},
    )
