"""One creature in detail, for the Inspector."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sandbox.kit.ecosystem.activity import CreatureInspection, Phrasebook
from sandbox.kit.ecosystem.rules import Outcome, RuleDetail
from sandbox.kit.report import NOBODY, Gauge, Inspection
from sandbox.util.text import counted, percent

from ..genetics.bodies import genomes_of
from ..genetics.genome import FORM
from ..model.causes import KILLED
from ..model.diets import diet_name, diets_of
from ..model.foods import FOODS, LEAVES, SEAWEED
from ..model.genes import CARNIVORY, SIZE
from ..model.loci import SEXES
from ..model.outcomes import ALOFT, DIGESTING, NOT_REACHED, OUTCOMES
from ..model.params import IslandsParams
from ..model.records import CELL, NONE, PX, SEA, Arrays, Record, Rows, constants_of
from ..model.upheavals import chill_of
from ..model.words import A_CREATURE, EAT, FLY, MATE, MAX_RULES, SENSES, TARGETS, VERBS
from ..rules.body import season_warmth
from ..rules.deciding import decide
from ..species.sketch import showing_each_gene, turns_lived
from ..species.tree import Species
from ..state.state import IslandsState
from .abilities import abilities_of, metres
from .beginnings import novelty_of

_PLACES = [term.text for term in TARGETS if term.family != A_CREATURE]  # it does not run at these
ON_FOOT = Phrasebook(
    verbs={term.text.removesuffix(" X"): term.wording or term.text for term in VERBS}
    | {f"chase {place}": "Walking to {}" for place in _PLACES},
    things={term.text: term.wording or term.text for term in TARGETS},
    states={term.text: term.wording or term.text for term in SENSES},
)
IN_WATER = replace(
    ON_FOOT,
    verbs={
        **ON_FOOT.verbs,
        "crawl": "Swimming slowly",
        "move": "Swimming",
        "run": "Swimming fast",
        **{f"chase {place}": "Swimming to {}" for place in _PLACES},
    },
    things={**ON_FOOT.things, "plants": "seaweed"},
)


@dataclass(frozen=True)
class Detail:
    """The `detail` of an Inspection."""

    genes: tuple[int, ...]
    marker: int
    species: int
    hue: int
    species_genes: tuple[float, ...]  # the means of its species now; none once it has died
    rules: tuple[RuleDetail, ...]
    firing: int | None  # the rule that acted on its last turn
    idle_share: float  # of its turns, those on which it digested or no rule worked


def inspect(state: IslandsState, params: IslandsParams, id: int) -> Inspection | None:
    row = state.row_of(id)
    if row is None:
        return None
    arrays = state.arrays(params, state.salt)
    rows = state.creatures[row : row + 1]
    unread = ALOFT if rows["aloft"][0] else DIGESTING if rows["busy"][0] else NOT_REACHED
    outcomes = np.full(MAX_RULES, unread, np.int8)
    own = int((arrays.entries["row"][: len(state.creatures)] == row).argmax())
    decide(arrays, own, own + 1, outcomes)
    intent = arrays.intents[own].copy()
    species = state.species[rows["species"][0]]
    inspection = describe(
        rows, state.chromosomes, species, params, state.step, [OUTCOMES[each] for each in outcomes]
    )
    facts = {
        "Place": _place(state, params, rows),
        **inspection.facts,
        "Upkeep": _upkeep(arrays, rows, own),
    }
    cell = _cell_under(state, rows[0])
    doing = _doing(rows[0], cell, intent, intent["other"] == own, inspection.detail.rules)
    kin = state.creatures["species"] == rows["species"][0]
    sums = state.creatures["genes"][kin].sum(axis=0)
    means = tuple((sums / showing_each_gene(state.creatures["sex"][kin])).tolist())
    lines = inspection.subtitle, novelty_of(state.notes.origins, rows[0])
    return replace(
        inspection,
        subtitle="\n".join(filter(None, lines)),
        facts=facts,
        doing=doing,
        detail=replace(inspection.detail, species_genes=means),
    )


def _cell_under(state: IslandsState, creature: Record) -> Record:
    return state.land[creature["y"] // CELL, creature["x"] // CELL]


def _place(state: IslandsState, params: IslandsParams, rows: Rows) -> str:
    """Say where the one creature in `rows` is, how warm it is there, and what grows there."""
    cell, island = _cell_under(state, rows[0]), state.geography_at(params).island_names(rows)[0]
    warmth = cell["warmth"] + season_warmth(constants_of(params, 0), state.step)
    warmth -= chill_of(state.dust)
    degrees = f"{round(warmth)} °C".replace("-", "−")
    toughness = f"toughness {100 - cell['moisture']}"
    if rows["aloft"][0]:
        return f"In the air over {island}, {degrees}"
    if cell["ground"] == SEA:
        seaweed = f"seaweed {toughness}" if cell["grows"] else "frozen, with no seaweed"
        return f"At sea, {cell['depth']:,} m deep, {degrees}, {seaweed}"
    trees = f", trees {metres(cell['trees'])} tall" if cell["trees"] else ""
    return f"{island}, {degrees}, forage {toughness}{trees}"


def _doing(
    creature: Record, cell: Record, intent: Record, is_alone: bool, rules: Sequence[RuleDetail]
) -> str:
    """Say what it will do on the turn to come. `is_alone` means that it acts on itself."""
    if creature["aloft"]:
        return f"Flying. It will come down in {counted(int(creature['aloft']), 'turn')}."
    if intent["rafted"]:
        return "Drifting over the sea on a raft."
    phrases = IN_WATER if cell["ground"] == SEA else ON_FOOT
    if intent["verb"] == EAT and intent["meal"] in (SEAWEED, LEAVES):
        meal = f"Eating {FOODS[intent['meal']].name}"
        phrases = replace(phrases, verbs={**phrases.verbs, "eat": meal})
    if intent["verb"] == MATE and is_alone:
        phrases = replace(phrases, verbs={**phrases.verbs, "mate": "Having a young alone"})
    takes_off = intent["aloft"] and intent["verb"] != FLY
    doing = phrases.activity(rules, int(creature["busy"]))
    return doing + " It takes off, to fly over what is in its way." * bool(takes_off)


def _upkeep(arrays: Arrays, rows: Rows, own: int) -> str:
    """What a turn of rest costs it here. To find that, it decides as if it were digesting."""
    busy, rows["busy"] = rows["busy"][0], 1
    decide(arrays, own, own + 1, np.empty(0, np.int8))
    rows["busy"] = busy
    whole = float(arrays.intents[own]["cost"])
    if rows["aloft"][0]:
        return f"{whole:,.1f} energy a turn while it flies"
    extra = whole - float(rows["upkeep"][0])
    if round(extra, 1) == 0:
        return f"{whole:,.1f} energy a turn"
    has_rivals = rows["genes"][0, CARNIVORY] >= arrays.constants["meat_threshold"]
    cause = "the wrong fur or rivals" if has_rivals else "the wrong fur"
    return f"{whole:,.1f} energy a turn, of which {extra:,.1f} for {cause}"


def describe(
    rows: Rows,
    chromosomes: Rows,
    species: Species,
    params: IslandsParams,
    step: int,
    outcomes: Sequence[tuple[Outcome | None, str]] = ((None, ""),) * MAX_RULES,
) -> CreatureInspection:
    """`rows` holds one creature, living or dead."""
    creature, genome = rows[0], genomes_of(rows, chromosomes)[0]
    (*genes, marker), rules, _ = FORM.unpack(genome)
    age, fired = int(creature["age"]), creature["fired"][: len(rules)].tolist()
    lived, words = int(turns_lived(rows, step)[0]), FORM.vocabulary
    turns = max(lived, sum(fired), 1)
    details = tuple(
        RuleDetail(words.conditions[condition], words.actions[action], 0, times / turns, *outcome)
        for (condition, action), times, outcome in zip(rules, fired, outcomes, strict=False)
    )
    energy, lifespan = max(float(creature["energy"]), 0), int(creature["lifespan"])
    to_split = params.split_energy * (params.body_energy + params.birth_energy) * genes[SIZE] / 100
    gauges = (
        Gauge("Energy", energy, max(to_split, energy), f"{energy:,.0f}"),
        Gauge("Age", age, max(lifespan, age, 1), f"{age:,} of {max(lifespan, age):,} turns"),
    )
    kind = f"{SEXES[creature['sex']]} {diet_name(diets_of(rows)[0])}".strip()
    return CreatureInspection(
        int(creature["id"]),
        f"Creature {creature['id']}",
        f"{species.name} · {kind} · generation {creature['generation']:,}",
        () if creature["died"] else gauges,
        abilities_of(constants_of(params, 0), creature) | _facts(rows),
        FORM.text(genome),
        (int(creature["x"]) / PX, int(creature["y"]) / PX),
        Detail(
            tuple(genes),
            marker,
            int(creature["species"]),
            species.hue,
            (),
            details,
            None if creature["firing"] == NONE else int(creature["firing"]),
            max(lived - sum(fired), 0) / turns,
        ),
        killer=int(creature["killer"]) if creature["cause"] == KILLED else NOBODY,
        offspring=int(creature["offspring"]),
    )


def _facts(rows: Rows) -> dict[str, str]:
    creature, facts = rows[0], {}
    if creature["died"]:
        facts["Lived"] = counted(int(creature["age"]), "turn")
    if total := creature["ate"].sum():
        shares = zip(FOODS, (creature["ate"] / total).tolist(), strict=True)
        facts["Has eaten"] = ", ".join(
            f"{percent(share)} {food.name}" for food, share in shares if share
        )
    elif creature["died"]:
        facts["Has eaten"] = "nothing"
    return facts
