"""The origin of a run: plain data from which a save replays it and a sweep's worker starts it."""

from typing import Annotated, Any, Generic, NamedTuple, TypeVar, Union

import msgspec
import numpy as np

from ..errors import SandboxError, quoted
from ..kit.edits import SHARED_EDITS, Count, Edit, ParameterEdit, Seed
from ..kit.metrics import MAX_PLOTS, Plot
from ..kit.params import Value, normal_name, parameters, typed
from ..kit.world import AnyWorld
from ..records.groups import MAX_TRACKS
from ..records.story import StoryMemory
from ..records.tracking import SavedGroup
from ..util.text import is_name, tidy
from .challenge import Attempt, Challenge
from .lesson import Handout
from .ramps import Ramping

# A reader fills these in with one world's edits and saved state.
E = TypeVar("E", bound=Edit)
S = TypeVar("S")

MAX_EDIT_NAME = 50

Step = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
Hex = Annotated[str, msgspec.Meta(pattern="^[0-9a-fA-F]{1,32}$")]


class FileStruct(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The base class of the structs that are stored in files."""


class Moment(NamedTuple):
    """A point in a run: so many steps taken, and so many edit groups made."""

    step: Step
    edit_groups: Count

    @property
    def tick(self) -> int:
        """One number that rises with every step and every edit group."""
        return self.step + self.edit_groups


class EditGroup(FileStruct, Generic[E], frozen=True):
    """Edits that are made, and undone, together. A `name` says what they are, as in "Ice age"."""

    step: Step
    edits: tuple[E, ...]
    name: Annotated[str, msgspec.Meta(max_length=MAX_EDIT_NAME)] = ""

    @property
    def title(self) -> str:
        """Its name with a capital letter, or "" if it has none."""
        return self.name[:1].upper() + self.name[1:]

    def __str__(self) -> str:
        return self._beginning("".join(map(str, self.edits[:1])))

    def in_words(self, world: AnyWorld) -> str:
        """Say what they do, with the world's titles for parameters and its own unit of time."""
        return self._beginning("".join(edit_in_words(world, edit) for edit in self.edits[:1]))

    def _beginning(self, first: str) -> str:
        """Word the whole group, given the words for its first edit."""
        what = first + (f", and {len(self.edits) - 1:,} more" if len(self.edits) > 1 else "")
        return f"{self.title}: {what[:1].lower()}{what[1:]}" if self.name else what


class GeneratorState(FileStruct, frozen=True):
    """A PCG64 generator. `spare` is the unused half of its last draw, if it holds one."""

    state: Hex
    increment: Hex
    spare: Annotated[str, msgspec.Meta(pattern="^[0-9a-fA-F]{1,8}$")] | None = None


class Snapshot(FileStruct, Generic[S], frozen=True):
    """A world as it stands at one step."""

    seed: Seed
    step: Step
    generator: GeneratorState
    state: S
    params: dict[str, Value] = {}
    tracks: Annotated[dict[str, SavedGroup], msgspec.Meta(max_length=MAX_TRACKS)] = {}
    story: StoryMemory | None = None
    ramps: dict[str, Ramping] = {}
    attempt: Attempt | None = None


class Cut(FileStruct, Generic[S], frozen=True):
    """Says that a run cannot be replayed from its start, but only from its origin's snapshot."""

    # how many of the journal's were made before that snapshot
    edit_groups: Count = msgspec.field(name="gestures")
    reason: Annotated[str, msgspec.Meta(max_length=10_000)]
    start: Snapshot[S] | None = None  # the snapshot that the run first began from, if any


class Briefing(FileStruct, frozen=True):
    """A scenario's title, text, lesson, challenge and display options. No rule reads them."""

    title: str = ""
    text: str = ""
    stop_at: Step | None = None
    paused: bool = False
    plots: Annotated[tuple[Plot, ...], msgspec.Meta(max_length=MAX_PLOTS)] = ()
    handout: Handout | None = None
    challenge: Challenge | None = None

    @property
    def is_lesson(self) -> bool:
        return self.handout is not None


class Origin(FileStruct, Generic[E, S], frozen=True):
    """How a run starts: from `snapshot` if there is one, or else from a seed and parameters."""

    world: str
    seed: Seed | None = None
    params: dict[str, Value] = {}
    layout: str = ""
    schedule: tuple[EditGroup[E], ...] = ()
    briefing: Briefing = Briefing()
    snapshot: Snapshot[S] | None = None
    # a rewound run's later edit groups, which are made again as it goes on
    pending: tuple[EditGroup[E], ...] = ()
    # The tracked families that follow first parents only, as the version that began them did.
    first_parent_lines: Annotated[tuple[str, ...], msgspec.Meta(max_length=10_000)] = ()


AnyOrigin = Origin[Any, Any]


def edit_kinds(world: AnyWorld) -> dict[str, type[Edit]]:
    """Every edit that a world takes, by its tag."""
    kinds: tuple[type[Edit], ...] = (*SHARED_EDITS, *world.edits)
    return {str(each.__struct_config__.tag): each for each in kinds}


def edit_in_words(world: AnyWorld, edit: Edit) -> str:
    """Say what an edit does as the window would, as in "Set Sea level to 40"."""
    if isinstance(edit, ParameterEdit):
        titles = {name: each.title for name, each in parameters(world.params).items()}
        values: dict[str, Value] = {
            titles.get(normal_name(name), name): typed(value) for name, value in edit.values.items()
        }
        edit = msgspec.structs.replace(edit, values=values)
    return edit.in_words(world.step_name)


def edit_type(world: AnyWorld) -> Any:
    """The union of every edit that a world takes."""
    return Union[(*SHARED_EDITS, *world.edits)]


def checked_edit(world: AnyWorld, edit: object) -> Edit:
    """Validate an edit, or a dict of its fields, by converting it as a save's reader would."""
    try:
        fields = msgspec.to_builtins(edit, enc_hook=_plain_number)
        checked: Edit = msgspec.convert(fields, edit_type(world))
    except msgspec.ValidationError as error:
        raise SandboxError(str(error).replace("`$.", "`")) from None
    return checked


def checked_edit_name(name: object) -> str:
    """Validate the name of an edit group. It may be empty."""
    if name == "" or (isinstance(name, str) and is_name(name) and len(tidy(name)) <= MAX_EDIT_NAME):
        return tidy(str(name))
    raise SandboxError(
        f"an edit's name is up to {MAX_EDIT_NAME} printable characters, not {quoted(name)}"
    )


def _plain_number(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise SandboxError(f"an edit cannot hold a {type(value).__name__}")
