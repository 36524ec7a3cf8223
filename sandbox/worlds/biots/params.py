"""The parameters of Biots."""

from typing import Annotated

from sandbox.params import Params, param

USUAL_WIDTH, USUAL_HEIGHT = 1600, 1200
LEAST_SIDE, MAX_SIDE = 320, 60_000

_FIELD = "Field"
_FOUNDERS = "Founders"
_MANNA = "Manna"
_PER_FIELD = f"for every {USUAL_WIDTH} × {USUAL_HEIGHT} px of a new field"


class BiotsParams(Params, frozen=True):
    mutation: Annotated[bool, param("Mutation", "Some young are born with a changed memome.")] = (
        True
    )
    mutation_rate: Annotated[
        float, param("Mutation rate", "Multiplies the chance that a birth is a mutant's.", 0, 20)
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
        bool, param("Born to move", "A founder's last meme is 'always -> move'.", group=_FOUNDERS)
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


def in_proportion(params: BiotsParams, number: int) -> int:
    """How many a field holds, if the usual one holds `number`. Some never become none."""
    share = params.width * params.height / (USUAL_WIDTH * USUAL_HEIGHT)
    return max(round(number * share), min(number, 1))
