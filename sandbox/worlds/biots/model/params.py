"""The parameters of Biots."""

from typing import Annotated

from sandbox.kit.params import Params, param

USUAL_WIDTH, USUAL_HEIGHT = 1600, 1200
LEAST_SIDE, MAX_SIDE = 320, 60_000
MOST_FATHERS_SHARE = 0.5

_FIELD = "Field"
_FOUNDERS = "Founders"
_MANNA = "Manna"
_BODIES = "Bodies"
_ECOLOGY = "Ecology"
_WORDS = "More words"
_PER_FIELD = f"for every {USUAL_WIDTH} × {USUAL_HEIGHT} px of a new field"


class BiotsParams(Params, frozen=True):
    mutation: Annotated[
        bool,
        param("Mutation", "Some young are born with changed rules or, with body genes, traits."),
    ] = True
    mutation_rate: Annotated[
        float,
        param("Mutation rate", "Multiplies the chance that a birth changes the rules.", 0, 20),
    ] = 1.0
    drift: Annotated[
        bool,
        param(
            "Immigration", "Founders of each species arrive now and then, and when all are dead."
        ),
    ] = True
    speciation: Annotated[
        bool,
        param(
            "Speciation",
            "A mutant may be of another species, and a tree may bear other fruit or spread fungus.",
        ),
    ] = True
    frog_eggs: Annotated[
        bool,
        param("Frog eggs", "With speciation on, one fruiting in 100 is the egg of a new frog."),
    ] = True
    manna: Annotated[
        bool,
        param("Manna", "Fruit falls from the sky, nothing sprouts, and it is always summer."),
    ] = False
    solid_bodies: Annotated[
        bool, param("Solid bodies", "Biots block each other's way, as rocks do.")
    ] = False

    width: Annotated[
        int,
        param("Width", "Of the field, in px.", LEAST_SIDE, MAX_SIDE, group=_FIELD, restart=True),
    ] = USUAL_WIDTH
    height: Annotated[
        int,
        param("Height", "Of the field, in px.", LEAST_SIDE, MAX_SIDE, group=_FIELD, restart=True),
    ] = USUAL_HEIGHT
    starting_trees: Annotated[
        int,
        param("Trees", f"How many there are {_PER_FIELD}.", 0, 1000, group=_FIELD, restart=True),
    ] = 240
    season_length: Annotated[
        int, param("Season", "How many turns a season lasts.", 1, 100_000, group=_FIELD)
    ] = 250
    year_start: Annotated[
        int,
        param(
            "Start in the year",
            "How many turns after the beginning of spring the run starts.",
            0,
            400_000,
            group=_FIELD,
            restart=True,
            added=("0.3", 0),
        ),
    ] = 0
    reach: Annotated[
        int, param("Reach", "How far a biot feels, eats and strikes, in px.", 1, 100, group=_FIELD)
    ] = 25
    population_limit: Annotated[
        int,
        param(
            "Population limit",
            "The run stops, to spare the computer, when biots and eggs number this many.",
            100,
            1_000_000,
            group=_FIELD,
        ),
    ] = 250_000

    founders: Annotated[
        int,
        param(
            "Founders",
            f"How many of each species there are {_PER_FIELD}.",
            0,
            50,
            group=_FOUNDERS,
            restart=True,
        ),
    ] = 6
    head_start_mate: Annotated[
        bool, param("Born to mate", "A founder has 'always -> mate'.", group=_FOUNDERS)
    ] = True
    head_start_split: Annotated[
        bool, param("Born to split", "A founder has 'always -> split'.", group=_FOUNDERS)
    ] = True
    head_start_eat: Annotated[
        bool,
        param("Born to eat", "A founder has 'feel X -> eat X', for some food.", group=_FOUNDERS),
    ] = True
    head_start_move: Annotated[
        bool, param("Born to move", "A founder's last rule is 'always -> move'.", group=_FOUNDERS)
    ] = True
    drift_every: Annotated[
        int, param("Immigration every", "Turns between arrivals.", 1, 1_000_000, group=_FOUNDERS)
    ] = 2000
    drift_founders: Annotated[
        int, param("Immigrants", "How many of each species arrive.", 1, 100, group=_FOUNDERS)
    ] = 3

    manna_rate: Annotated[
        float, param("Manna rate", "How many things fall each turn.", 0, 1000, group=_MANNA)
    ] = 1.0
    manna_life: (
        Annotated[
            int,
            param(
                "Manna's life",
                "How many turns fallen fruit lasts; auto is as long as it does from a tree.",
                1,
                2000,
                group=_MANNA,
            ),
        ]
        | None
    ) = None
    manna_fungi: Annotated[
        float,
        param("Fungi in manna", "The share of what falls that is fungus.", 0, 1, group=_MANNA),
    ] = 0.01

    body_genes: Annotated[
        bool, param("Body genes", "Traits recombine and mutate, as rules do.", group=_BODIES)
    ] = False
    trait_mutation: Annotated[
        float,
        param(
            "Trait mutation",
            "With body genes, the chance that each trait changes at a birth.",
            0,
            1,
            group=_BODIES,
        ),
    ] = 0.1
    upkeep: Annotated[
        float,
        param(
            "Upkeep",
            "Multiplies what strength, speed, sight, armour and venom cost each turn.",
            0,
            20,
            group=_BODIES,
        ),
    ] = 0.0
    digestion: Annotated[
        float,
        param(
            "Special guts",
            "How much worse a gut does on food it is not made for. At 0 all digest all.",
            0,
            5,
            group=_BODIES,
        ),
    ] = 0.0
    handling: Annotated[
        int,
        param(
            "Handling time",
            "Turns of rest after eating meat or an egg, for each 1000 energy in it.",
            0,
            200,
            group=_BODIES,
        ),
    ] = 0
    chewing: Annotated[
        int, param("Chewing time", "The same for fruit and leaves.", 0, 200, group=_BODIES)
    ] = 0
    fathers_share: Annotated[
        float,
        param(
            "Father's share",
            "Of the price of young. He refuses if paying would leave him hungry.",
            0,
            MOST_FATHERS_SHARE,
            group=_BODIES,
        ),
    ] = 0.0
    mutation_crowd: Annotated[
        int,
        param(
            "Mutation follows numbers",
            "Mutation is as usual among this many biots, and in proportion. 0 is off.",
            0,
            1_000_000,
            group=_BODIES,
        ),
    ] = 0

    crowding: Annotated[
        float,
        param(
            "Crowd disease",
            "Energy lost each turn for each neighbour of the same species.",
            0,
            100,
            group=_ECOLOGY,
        ),
    ] = 0.0
    parasites: Annotated[
        float,
        param(
            "Parasites",
            "Energy lost each turn for every 1000 turns that a line has kept its immune genes.",
            0,
            100,
            group=_ECOLOGY,
        ),
    ] = 0.0
    territory: Annotated[
        float,
        param(
            "Territory",
            "Energy lost each turn among n rival flesh eaters is this × n × (n − 1).",
            0,
            100,
            group=_ECOLOGY,
        ),
    ] = 0.0
    home_range: Annotated[
        int, param("Home range", "How near a neighbour is, in px.", 1, 400, group=_ECOLOGY)
    ] = 100
    dispersal: Annotated[
        float,
        param(
            "Seed dispersal",
            "The chance that an eaten fruit's seed is later dropped, and may sprout.",
            0,
            1,
            group=_ECOLOGY,
        ),
    ] = 0.0
    tree_disease: Annotated[
        float,
        param(
            "Tree disease",
            "The chance that each tree of its kind within 100 px kills a seed.",
            0,
            1,
            group=_ECOLOGY,
        ),
    ] = 0.0
    dead_wood: Annotated[
        bool,
        param(
            "Dead wood",
            "A dead tree stays until a fungus takes it, and fungi spare the living.",
            group=_ECOLOGY,
        ),
    ] = False
    ripening_poison: Annotated[
        bool,
        param(
            "Ripening poison",
            "A fungus starts harmless, and grows to twice the usual poison.",
            group=_ECOLOGY,
        ),
    ] = False
    thorns: Annotated[
        int,
        param(
            "Thorns",
            "Turns of life lost by a biot that attacks or pushes a rock or a pine.",
            0,
            2000,
            group=_ECOLOGY,
        ),
    ] = 0
    diet_records: Annotated[
        bool,
        param(
            "Record diets",
            "Count the energy that each species eats, and how much is from kills.",
            group=_ECOLOGY,
        ),
    ] = False

    flipping: Annotated[
        bool, param("Flip", "Founders and mutations may use 'flip'.", group=_WORDS)
    ] = False
    carrying: Annotated[
        bool, param("Carry", "Founders and mutations may use 'carry X' and 'drop'.", group=_WORDS)
    ] = False
    climbing: Annotated[
        bool, param("Climb", "Founders and mutations may use 'climb'.", group=_WORDS)
    ] = False
    either_or: Annotated[
        bool, param("Or", "Founders and mutations may use 'or'.", group=_WORDS)
    ] = False
    moon: Annotated[
        bool,
        param("Moon", "Founders and mutations may use the four phases of the moon.", group=_WORDS),
    ] = False
    compass: Annotated[
        bool,
        param(
            "Compass", "Founders and mutations may use 'facing north' and its like.", group=_WORDS
        ),
    ] = False
    rains: Annotated[
        bool, param("Wet and dry", "Founders and mutations may use 'wet' and 'dry'.", group=_WORDS)
    ] = False
    ranged_sight: Annotated[
        bool,
        param(
            "Ranged sight",
            "Founders and mutations may use 'see X near', 'midway' and 'far'.",
            group=_WORDS,
        ),
    ] = False
    woodcraft: Annotated[
        bool,
        param(
            "Saplings and dead wood",
            "Founders and mutations may use 'sapling' and 'dead wood'.",
            group=_WORDS,
        ),
    ] = False
    kinship: Annotated[
        bool, param("Kin", "Founders and mutations may use 'kin' and 'stranger'.", group=_WORDS)
    ] = False


def in_proportion(params: BiotsParams, number: int) -> int:
    """How many a field holds, if the usual one holds `number`. Some never become none."""
    share = params.width * params.height / (USUAL_WIDTH * USUAL_HEIGHT)
    return max(round(number * share), min(number, 1))
