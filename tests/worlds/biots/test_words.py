"""The words beyond the plain rules: each sense and each action, on a field arranged by hand."""

import numpy as np
import pytest

from sandbox.kit.ecosystem.rules import TARGET_BITS, TERM_SHIFT
from sandbox.kit.edits import Remove, Rewrite
from sandbox.worlds.biots.editing.edits import Move, Scatter
from sandbox.worlds.biots.model.genome import Genome
from sandbox.worlds.biots.model.kinds import HEADINGS, SEASONS
from sandbox.worlds.biots.model.words import SENSES, TARGET_NAMES, TARGET_SWITCHES, VERBS

from .support import IDLE, MIDDLE, Meadow, ahead
from .test_senses import holds, with_rock

PHASES = ("new moon", "waxing moon", "full moon", "waning moon")
SWITCHED = {
    "flipping": {"flip"},
    "carrying": {"carry X", "drop"},
    "climbing": {"climb"},
    "either_or": {"or"},
    "moon": set(PHASES),
    "compass": {"facing north", "facing east", "facing south", "facing west"},
    "rains": {"wet", "dry"},
    "ranged_sight": {"see X near", "see X midway", "see X far"},
    "woodcraft": {"sapling", "dead wood"},
    "kinship": {"kin", "stranger"},
}


def why(meadow, id):
    return [meme.why for meme in meadow.inspect(id).detail.rules]


# Senses


@pytest.mark.parametrize(
    ("step", "phase"), [(0, 0), (6, 0), (7, 1), (13, 1), (14, 2), (21, 3), (27, 3), (28, 0)]
)
def test_the_moon_has_four_phases_of_seven_turns(step, phase):
    def at_step():
        meadow = Meadow()
        meadow.state.step = step
        return meadow

    assert [each for each in PHASES if holds(at_step(), each)] == [PHASES[phase]]


@pytest.mark.parametrize(
    ("condition", "sky"), [("hot", None), ("full moon", "waning moon"), ("not wet", "dry")]
)
def test_the_inspector_shows_the_sky_to_a_biot_that_heeds_it(condition, sky):
    meadow = Meadow(season="summer")
    assert meadow.inspect(meadow.biot(f"{condition} -> move")).facts.get("Sky") == sky


@pytest.mark.parametrize("heading", HEADINGS)
def test_the_compass_holds_for_each_point_in_the_name_of_a_heading(heading):
    points = {each for each in HEADINGS[::2] if holds(Meadow(), f"facing {each}", heading=heading)}
    assert points == set(heading.split("-"))


def test_spring_and_autumn_are_wet_and_the_rest_is_dry():
    felt = [
        [each for each in ("wet", "dry") if holds(Meadow(season=season), each)]
        for season in SEASONS
    ]
    assert felt == [["wet"], ["dry"], ["wet"], ["dry"]]


@pytest.mark.parametrize(
    ("at", "third"),
    [
        (ahead(1), "near"),
        (ahead(30), "near"),
        (ahead(31), "midway"),
        (ahead(60), "midway"),
        (ahead(61), "far"),
        (ahead(90), "far"),
        (ahead(91), None),
        (ahead(17, -40), "midway"),
        (ahead(16, -40), None),
        (ahead(-20), None),
    ],
)
def test_ranged_sight_cuts_the_wedges_in_thirds(at, third):
    thirds = ("near", "midway", "far")
    seen = [each for each in thirds if holds(with_rock(at), f"see rock {each}", "sight: 90")]
    assert seen == ([third] if third else [])


@pytest.mark.parametrize("sense", ["feel X", "see X ahead", "see X midway"])
@pytest.mark.parametrize(
    ("kind", "fields", "names"),
    [
        ("pine", {"grown": False, "energy": 0}, ["sapling", "tree"]),
        ("cherry tree", {"energy": 0}, ["tree"]),
        ("dead wood", {}, ["dead wood"]),
    ],
)
def test_saplings_and_dead_wood_are_told_from_trees(sense, kind, fields, names):
    def senses(name):
        meadow = Meadow()
        meadow.put(kind, ahead(20), **fields)
        return holds(meadow, sense.replace("X", name))

    assert [name for name in ("sapling", "dead wood", "tree") if senses(name)] == names


@pytest.mark.parametrize("sense", ["feel X", "see X ahead", "see X midway"])
@pytest.mark.parametrize(
    ("species", "hue", "name"),
    [
        ("cat", 10, "kin"),
        ("cat", 30, "kin"),
        ("cat", 31, "stranger"),
        ("cat", 350, "kin"),
        ("cat", 349, "stranger"),
        ("fox", 10, "stranger"),
    ],
)
def test_kin_are_friends_of_nearly_ones_own_colour(sense, species, hue, name):
    def senses(name):
        meadow = Meadow()
        meadow.biot(IDLE, species=species, at=ahead(20), hue=hue)
        return holds(meadow, sense.replace("X", name), hue=10)

    assert [each for each in ("kin", "stranger") if senses(each)] == [name]


def test_a_biot_that_attacks_strangers_spares_nearer_kin():
    meadow = Meadow()
    meadow.biot("always -> attack stranger", hue=0)
    kin, stranger = (meadow.biot(IDLE, at=ahead(px), hue=hue) for px, hue in ((5, 5), (20, 90)))
    meadow.play()
    assert meadow[kin].max_age - meadow[stranger].max_age == 100


# Or


@pytest.mark.parametrize(
    ("memes", "firing"),
    [
        (("spring -> or", "winter -> move"), 1),
        (("winter -> or", "spring -> move"), 1),
        (("winter -> or", "autumn -> move"), None),
        (("spring -> or", "winter -> or", "never -> move"), 2),
        (("spring -> or", "never -> pass", "winter -> move"), None),
        (("spring -> or", "feel apple -> eat apple", "winter -> move"), None),
        (("spring -> or", "winter -> and", "hot -> move"), 2),
        (("spring -> or", "winter -> and", "cold -> move"), None),
        (("winter -> and", "spring -> or", "cold -> move"), None),
        (("spring -> or", "winter -> if", "always -> move"), 2),
        (("never -> if", "spring -> or", "always -> end", "winter -> move"), None),
        (("spring -> or",), None),
    ],
)
def test_or_lends_its_truth_to_the_next_meme_alone(memes, firing):
    meadow = Meadow()
    id = meadow.biot(*memes)
    outcomes = meadow.outcomes(id)
    meadow.play()
    assert meadow[id].firing == firing == (outcomes.index("fires") if firing else None)


def test_the_inspector_says_what_an_or_does():
    meadow = Meadow()
    id = meadow.biot("winter -> or", "spring -> or", "never -> move")
    granting = "holds, and so the next rule's condition does"
    assert why(meadow, id) == ["its condition is false", granting, "fires"]


# Flip


def test_a_flip_turns_right_round():
    meadow = Meadow()
    id = meadow.biot("always -> flip", heading="north-east")
    meadow.play()
    assert (meadow[id].heading, meadow.place(id), meadow[id].energy) == ("south-west", MIDDLE, 4980)


# Carrying


def laden(*memes, kind="cone"):
    """A biot that has just picked something up, and whose other memes come next."""
    meadow = Meadow()
    load = meadow.put(kind, ahead(20))
    id = meadow.biot("always -> carry food", *memes)
    meadow.play()
    return meadow, id, load


@pytest.mark.parametrize("kind", ["cone", "apple", "meat", "egg", "fungus"])
def test_a_load_goes_where_its_carrier_does_at_a_price(kind):
    meadow, id, load = laden("always -> jump", kind=kind)
    assert (meadow.place(load), meadow[id].energy) == (MIDDLE, 5000 - 10 - 5)
    assert why(meadow, id)[0] == "failed: it carries something already"
    meadow.play(8)  # across an edge
    assert meadow.place(load) == meadow.place(id) == (430, 420)
    assert meadow[id].energy == 4985 - 8 * (90 + 5)


@pytest.mark.parametrize("kind", ["rock", "pine", "dead wood", "fox"])
def test_only_food_can_be_carried(kind):
    meadow = Meadow()
    meadow.put(kind, ahead(10))
    id = meadow.biot(f"always -> carry {kind}")
    assert why(meadow, id) == ["failed: that cannot be done to such a thing"]


def test_a_dropped_load_stays_behind():
    meadow, id, load = laden("always -> move")
    meadow.play(2)
    meadow.change(id, genome="always -> drop\nalways -> move", energy=1000)
    meadow.play(3)
    assert (meadow.place(load), meadow.place(id)) == (ahead(30), ahead(60))
    assert (meadow[id].energy, why(meadow, id)[0]) == (955, "failed: it carries nothing")


def test_a_biot_can_eat_its_load():
    meadow, id, load = laden("always -> eat cone")
    meadow.play()
    assert (meadow[load], meadow[id].load, meadow[id].energy) == (None, 0, 4985 + 500)


def test_a_load_can_be_stolen():
    meadow, id, load = laden(IDLE)
    meadow.change(id, genome=IDLE)
    thief = meadow.biot("always -> carry cone", "always -> move", at=ahead(-10))
    meadow.play(3)
    assert (meadow[id].load, meadow[thief].load, meadow.place(load)) == (0, load, ahead(20))


def test_the_view_and_the_inspector_tell_of_a_load_only_while_it_is_held():
    meadow, id, load = laden(IDLE)
    assert np.array(meadow.view.loads).tolist() == [[id], [load]]
    assert meadow.inspect(id).facts["Carrying"] == f"cone {load}"
    for edit in (Move(load, (5, 5)), Remove((load,))):
        meadow.apply(edit)
        assert not len(meadow.view.loads.load) and "Carrying" not in meadow.inspect(id).facts


def test_a_carrier_that_is_taken_away_leaves_its_load():
    meadow, id, load = laden("always -> move")
    meadow.apply(Move(id, (100, 100)))
    meadow.play()
    assert (meadow[id].load, meadow.place(load)) == (0, MIDDLE)


# Climbing


def treed(*memes):
    meadow = Meadow()
    tree = meadow.put("pine", ahead(10))
    id = meadow.biot("always -> climb")
    meadow.play()
    meadow.change(id, genome="\n".join(memes))
    return meadow, id, tree


def test_a_climber_goes_up_a_grown_tree_and_stays_while_it_rests():
    meadow, id, _ = treed(IDLE)
    assert (meadow.place(id), meadow[id].energy, meadow.look(id)) == (ahead(10), 4970, "aloft")
    meadow.play(3)
    assert meadow[id].aloft


def test_a_sapling_bears_no_climber():
    meadow = Meadow()
    meadow.put("pine", ahead(10), grown=False, energy=0)
    assert why(meadow, meadow.biot("always -> climb")) == ["failed: no grown tree is in reach"]


@pytest.mark.parametrize("action", ["turn left", "turn right", "flip", "move", "run"])
def test_turning_or_moving_brings_a_climber_down(action):
    meadow, id, _ = treed(f"always -> {action}")
    assert meadow[id].aloft
    meadow.play()
    assert not meadow[id].aloft


@pytest.mark.parametrize("loss", ["the tree goes", "it is moved"])
def test_no_climber_hangs_in_the_air(loss):
    meadow, id, tree = treed(IDLE)
    meadow.apply(Remove((tree,)) if loss == "the tree goes" else Move(id, (100, 100)))
    meadow.play()
    assert not meadow[id].aloft


@pytest.mark.parametrize("verb", ["attack", "grab", "push"])
def test_only_another_climber_can_strike_a_climber(verb):
    meadow, id, _ = treed(IDLE)
    whole = meadow[id].max_age
    fox = meadow.biot(f"always -> {verb} cat", "always -> climb", species="fox")
    assert why(meadow, fox) == ["failed: its prey is up a tree", "fires"]
    meadow.play()
    assert meadow[id].max_age == whole
    meadow.play()
    assert (meadow[id].max_age, meadow[id].aloft) == (whole - 100, verb == "attack")


def test_a_rewritten_biot_stays_aloft_laden_and_bitten():
    meadow, id, _ = treed(IDLE)
    load = meadow.put("cone", meadow.place(id))
    meadow.change(id, load=load, venom=50)
    [new] = meadow.apply(Rewrite(id, "pain -> jump")).births["id"].tolist()
    assert (meadow[new].aloft, meadow[new].load, meadow[new].venom) == (True, load, 50)


# Which words evolution may use


def words_in(genomes):
    found = set()
    for genome in genomes:
        for meme in Genome.unpack(genome).rules:
            for terms, code in zip((SENSES, VERBS), meme, strict=True):
                found |= {terms[code >> TERM_SHIFT].text, TARGET_NAMES[code & TARGET_BITS]}
    return found


def test_every_word_beyond_the_plain_rules_has_a_switch():
    switched = {term.text for term in (*SENSES, *VERBS) if term.switch} | set(TARGET_SWITCHES)
    assert switched == set().union(*SWITCHED.values())


@pytest.mark.parametrize("switch", [None, *SWITCHED])
def test_founders_and_mutations_draw_only_the_words_that_are_switched_on(switch):
    meadow = Meadow(mutation=True, mutation_rate=20, **({switch: True} if switch else {}))
    meadow.biot("always -> split", "always -> pass", energy=10_000_000)
    mutants = [genome for report in meadow.play(12) for genome in report.genomes]
    founders = meadow.apply(Scatter("fox", 200)).genomes
    more = set().union(*SWITCHED.values())
    assert words_in(founders) & more == SWITCHED.get(switch, set())
    assert words_in(mutants) & more == SWITCHED.get(switch, set())
