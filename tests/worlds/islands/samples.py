"""What the contract suite needs to know about Islands."""

from sandbox.kit.edits import Ramp, Release, Remove, Rewrite, SetParams
from sandbox.worlds.islands.editing.edits import (
    AddFounders,
    Brush,
    Members,
    Meteor,
    Move,
    Populate,
    Put,
    Rename,
    SetMap,
    Volcano,
)

PARAMS = {
    "map": "plain",
    "width": 640,
    "height": 480,
    "founders": 20,
    "lifespan": 100,
    "survey_every": 20,
    "species_members": 2,
    "species_surveys": 2,
    "mutation_rate": 5,
}
STEPS = 160
GENOME = """
size: 150
carnivory: 90
always -> bite stranger
always -> split
feel meat -> eat meat
see stranger -> chase stranger
always -> move
"""
EDITS = (
    Release(GENOME, count=2),
    Brush("sink", ((40, 40), (90, 60)), 70),
    SetParams({"warmth": -3, "rain": 0.8, "sea_level": 20}),
    Put(((400, 300), (420, 310)), (GENOME,)),
    Brush("raise", ((600, 40),), 60, strength=6),
    AddFounders(5),
    SetMap(shade=("10 90", "90 10")),
    Populate(
        (Members("Guests", 200, (GENOME,), ("x=500 y=400 energy=300 age=9",)),),
        ("x=510 y=400 size=100 meat=80",),
        ("100 200",),
    ),
    Rename(0, "Our ancestor"),
    Volcano((30, 450), 0.25),
    Ramp({"warmth": 2, "sea_level": 30}, 40),
    Meteor((630, 470), 0.25),
)
BAD_EDITS = (
    Release("always -> teleport"),
    Release("size: 2\nalways -> move"),
    Release(GENOME, at=(-5, 10)),
    Put(((1, 1), (2, 2), (3, 3)), (GENOME, GENOME)),
    Move(10**9, (1, 1)),
    Rewrite(10**9, GENOME),
    Remove((10**9,)),
    SetMap(height=("9001 0", "0 0")),
    SetMap(height=("1 2", "3")),
    Rename(10**6, "Nobody"),
    AddFounders(1_000_000),
    SetParams({"width": 900}),
)
