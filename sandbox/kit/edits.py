"""The edits that mean the same in every world. A world adds its own by subclassing `Edit`."""

from typing import Annotated, ClassVar

import msgspec

from ..util.text import counted
from .params import Value, format_value, typed

MAX_SEED = 2**53 - 1  # survives any JSON reader and any spreadsheet's float
FARTHEST = 1e9  # of any coordinate
LONGEST_RAMP = 10**9  # steps

Id = Annotated[int, msgspec.Meta(ge=0, le=2**62)]
Count = Id
OwnId = Annotated[int, msgspec.Meta(ge=1, le=2**62)]  # never NOBODY
Seed = Annotated[int, msgspec.Meta(ge=0, le=MAX_SEED)]
Coordinate = Annotated[float, msgspec.Meta(ge=-FARTHEST, le=FARTHEST)]
Place = tuple[Coordinate, Coordinate]
Edges = tuple[Coordinate, Coordinate, Coordinate, Coordinate]  # left, top, right and bottom


class Edit(
    msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="edit"
):
    """A change by hand, which the run records for replay. Its `tag` is its name in files.

    The run checks each field's type and declared bounds before a world sees it.
    """

    has_aftermath: ClassVar[bool] = True  # whether the story should say what came of it

    @property
    def duration(self) -> int:
        """The steps over which it unfolds."""
        return 0

    def __str__(self) -> str:
        """A few words for the log and the Undo menu."""
        return str(self.__struct_config__.tag).replace("_", " ").capitalize()

    def in_words(self, step_name: str) -> str:
        """The same words, with any time in the world's own unit, such as "turn"."""
        return str(self)

    @property
    def replaces(self) -> str:
        """The parameter whose whole effect this edit replaces: NAME, for one called `set_NAME`."""
        tag = str(self.__struct_config__.tag)
        return tag.removeprefix("set_") if tag.startswith("set_") else ""


class SetParams(Edit, frozen=True, tag="set"):
    """Change parameters that need no restart."""

    values: dict[str, Value]

    def __str__(self) -> str:
        changes = (
            f"{name} to {format_value(value)}" for name, value in sorted(self.values.items())
        )
        return "Set " + ", ".join(changes)


class Ramp(Edit, frozen=True, tag="ramp"):
    """Take numeric parameters evenly from their present values to these, `over` so many steps."""

    values: dict[str, Value]
    over: Annotated[int, msgspec.Meta(ge=1, le=LONGEST_RAMP)]

    @property
    def duration(self) -> int:
        return self.over

    def __str__(self) -> str:
        return self.in_words("step")

    def in_words(self, step_name: str) -> str:
        changes = (
            f"{name.replace('_', ' ')} to {typed(value)}"
            for name, value in sorted(self.values.items())
        )
        return f"Take {', '.join(changes)} over {counted(self.over, step_name)}"


class Reseed(Edit, frozen=True, tag="reseed"):
    """Replace the random generator with the one that a new run with `seed` starts with.

    With `fork`, the new generator also depends on the old one and on the step. It then gives
    numbers that this run has never had, even if `seed` is the run's own.
    """

    has_aftermath = False

    seed: Seed
    fork: bool = False

    def __str__(self) -> str:
        return f"Change to seed {self.seed}"


class Track(Edit, frozen=True, tag="track"):
    """Count a group as the metric `name`.

    The group is some individuals and their descendants, or else those who have a rule, are on an
    island and are in a box, as far as these are given. `place` is the island's name or a point on
    it.
    """

    has_aftermath = False

    name: str
    rule: str | None = None
    individual: Id | None = None
    individuals: tuple[Id, ...] | None = None
    place: str | Place | None = None
    box: Edges | None = None
    # For each of `individuals`, the share of its ancestry that is the family's, if not all of it.
    ancestry: tuple[Annotated[float, msgspec.Meta(ge=0, le=1)], ...] = ()

    def __str__(self) -> str:
        return f"Track {self.name}"


class Untrack(Edit, frozen=True, tag="untrack"):
    has_aftermath = False

    name: str


class Release(Edit, frozen=True, tag="release"):
    """Add copies of a genome, around `at` in a world that has places.

    With `track`, they and their descendants are counted as a metric of that name. In a world that
    names its species, `species` makes them one of that name, whose colour is `hue` for good.
    """

    genome: str
    count: Annotated[int, msgspec.Meta(ge=1, le=100_000)] = 1
    at: Place | None = None
    track: str | None = None
    species: str | None = None
    hue: Annotated[int, msgspec.Meta(ge=0, lt=360)] | None = None

    def __post_init__(self) -> None:
        if self.hue is not None and self.species is None:
            raise ValueError("hue is the colour of a species, so it needs the name of one")

    def __str__(self) -> str:
        if self.species:
            return f"Release {self.count:,} of “{self.species}”"
        return "Release a copy" if self.count == 1 else f"Release {self.count:,} copies"


class Rewrite(Edit, frozen=True, tag="rewrite"):
    """Give an individual another genome. It dies, and a child with a new id takes its place."""

    id: Id
    genome: str

    def __str__(self) -> str:
        return f"Rewrite the genome of {self.id}"


class Remove(Edit, frozen=True, tag="remove"):
    ids: tuple[Id, ...]

    def __str__(self) -> str:
        return f"Remove {self.ids[0]}" if len(self.ids) == 1 else f"Remove {len(self.ids):,} things"


ParameterEdit = SetParams | Ramp
SHARED_EDITS = (SetParams, Ramp, Reseed, Track, Untrack, Release, Rewrite, Remove)
