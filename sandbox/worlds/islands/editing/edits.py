"""The edits of Islands. Places are in px."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from sandbox.errors import unknown
from sandbox.kit.ecosystem.conditions import ConditionLine
from sandbox.kit.edits import Edit, Id, Place

from ..land.rows import Lines
from ..model.genes import GENE_NAMES
from ..model.upheavals import MAX_UPHEAVALS, WINTER, Size, Upheaval
from ..species.tree import MAX_NAME, Number

MAX_AT_ONCE = 1_000_000
MAX_STROKE = 5_000
BOX_WIDTH = 240

BrushName = Literal["raise", "sink", "warm", "cool", "wet", "dry", "darken", "lighten"]


class Brush(Edit, frozen=True, tag="brush"):
    """Change the land within `radius` of a stroke: most at its middle, least at its rim."""

    kind: BrushName
    places: Annotated[tuple[Place, ...], Meta(min_length=1, max_length=MAX_STROKE)]
    radius: Annotated[float, Meta(ge=16, le=4_000)]
    strength: Annotated[float, Meta(ge=0, le=100)] = 1

    def __str__(self) -> str:
        return f"{self.kind.capitalize()} the land"


class SetMap(Edit, frozen=True, tag="set_map"):
    """Replace layers of the map, each stretched to fit. A layer that is left out stays.

    Height is in metres, warmth in tenths of a °C, and moisture and shade from 0 to 100.
    """

    height: Lines = ()
    warmth: Lines = ()
    moisture: Lines = ()
    shade: Lines = ()

    def __str__(self) -> str:
        return "Replace the map"

    @property
    def replaces(self) -> str:
        """Without heights it only paints a climate or a shade over whichever map is there."""
        return "map" if self.height else ""


class AddFounders(Edit, frozen=True, tag="founders"):
    """Land the ancestor, or another genome, with each gene varied a little.

    They land around `at`, or else where the largest island suits the ancestor best.
    """

    count: Annotated[int, Meta(ge=1, le=MAX_AT_ONCE)]
    at: Place | None = None
    genome: str | None = None
    vary: tuple[str, ...] | None = None  # the only genes to vary

    def __post_init__(self) -> None:
        for name in self.vary or ():
            if name not in GENE_NAMES:
                raise ValueError(unknown("gene", name, GENE_NAMES))

    def __str__(self) -> str:
        return "Land a founder" if self.count == 1 else f"Land {self.count:,} founders"


class Put(Edit, frozen=True, tag="put"):
    """Add a creature at each place. `genomes` holds one for all, or one for each."""

    places: Annotated[tuple[Place, ...], Meta(min_length=1, max_length=MAX_AT_ONCE)]
    genomes: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_AT_ONCE)]

    def __str__(self) -> str:
        return "Add a creature" if len(self.places) == 1 else f"Add {len(self.places):,} creatures"


class Members(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A species, with a line of `creatures` for each member. `genomes` is as in `Put`."""

    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    hue: Annotated[int, Meta(ge=0, lt=360)]
    genomes: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_AT_ONCE)]
    creatures: Annotated[tuple[ConditionLine, ...], Meta(min_length=1, max_length=MAX_AT_ONCE)]
    diet: str = "grazer"
    parent: str | None = None  # the name of an earlier species
    designed: bool = False


class Populate(Edit, frozen=True, tag="populate"):
    """Add whole species and carcasses, and replace the forage, as they stood in another run."""

    species: tuple[Members, ...] = ()
    carcasses: tuple[ConditionLine, ...] = ()
    forage: Lines = ()
    leaves: Lines = ()
    upheavals: Annotated[
        tuple[Upheaval, ...], Meta(max_length=MAX_UPHEAVALS)
    ] = ()  # timed from now

    def __str__(self) -> str:
        return f"Add {len(self.species):,} species"


class Move(Edit, frozen=True, tag="move"):
    has_aftermath = False

    id: Id
    to: Place

    def __str__(self) -> str:
        return f"Move {self.id}"


class Castaways(Edit, frozen=True, tag="castaways"):
    """Carry those in a square around `at` to the place `to`, if they can live there."""

    at: Place
    to: Place
    width: Annotated[float, Meta(ge=16, le=4_000)] = BOX_WIDTH


class Meteor(Edit, frozen=True, tag="meteor"):
    """Dig a crater, send out a blast that kills, and dim the sun for a few thousand turns."""

    at: Place
    size: Size = 1.0

    @property
    def duration(self) -> int:
        return WINTER


class Volcano(Edit, frozen=True, tag="volcano"):
    """Raise a cone of dark lava, which weathers into soil. In the sea it is a new island."""

    at: Place
    size: Size = 1.0


class Clear(Edit, frozen=True, tag="clear"):
    """Remove every creature and carcass."""

    def __str__(self) -> str:
        return "Remove all creatures"


class Rename(Edit, frozen=True, tag="rename"):
    """Give a species another name. Species are numbered from 0, in order of birth."""

    has_aftermath = False

    species: Number
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]

    def __str__(self) -> str:
        return f"Name a species {self.name}"


EDITS = (Brush, SetMap, AddFounders, Put, Populate, Move, Castaways, Meteor, Volcano, Clear, Rename)
