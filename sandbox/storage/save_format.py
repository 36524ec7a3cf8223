"""The fields of a saved world. Each format has all those of the one before, and some more."""

from typing import Annotated, Any, Generic, Literal

import msgspec

from ..engine.challenge import Attempt
from ..engine.origin import Cut, E, EditGroup, FileStruct, GeneratorState, Moment, Origin, S, Step
from ..engine.ramps import Ramping
from ..kit.edits import MAX_SEED, Count, Seed
from ..kit.params import Value
from ..lessons.work import Work
from ..records.groups import MAX_TRACKS
from ..records.story import StoryMemory
from ..records.tracking import SavedGroup
from .saved_past import SavedPast

FORMAT = 3

Label = Annotated[str, msgspec.Meta(max_length=200)]
Reason = Annotated[str, msgspec.Meta(max_length=10_000)]


class Stored(FileStruct, frozen=True):
    """A past moment, or a future's run log, as compressed JSON in some of the save's `parts`."""

    moment: Moment
    parts: list[Count]
    check: str  # a hash of all else here, with the parts' text
    digest: str = ""  # of the world at a moment
    alive: Count = 0


class SavedOrigin(FileStruct, Generic[E, S], frozen=True):
    origin: Origin[E, S]
    cut: Cut[S] | None = None


class SavedFuture(FileStruct, Generic[E], frozen=True):
    """One future. The first is the present one, whose origin, journal and log the save has."""

    name: str
    number: Count
    end: Step
    state: Literal["listed", "undone", "removed"] = "listed"
    fork: Moment | None = None
    came_from: Count | None = None
    origin: Count | None = None  # one of the save's `origins`, in place of its `origin`
    # An earlier one of the save's futures, and how many of its edit groups come before `journal`.
    after: tuple[Count, Count] | None = None
    journal: list[EditGroup[E]] = []
    moments: list[Count] = []  # each is one of the save's `stored`, and so is `log`
    log: Count | None = None
    seams: list[tuple[Moment, Reason]] = []  # where it went on under other code, and what that was


class SavedRedo(FileStruct, frozen=True):
    """An `Undone`, with one of the save's `futures`."""

    future: Count
    moment: Moment
    name: str
    stand_in: Count | None = None


class OlderUndo(FileStruct, frozen=True):
    """Where a run of format 2 stood, and where it ended, just before an undo."""

    moment: Moment
    end: Moment


class SaveFile(
    msgspec.Struct, Generic[E, S], kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    format: int
    app: Label = ""
    machine: Label = ""
    world: str
    plugin: Label = ""  # the name and version of the package that has the world, if not ours
    plugin_code: Label = ""  # a hash of that package's source
    code: Label = ""  # a hash of all the code and data that the world's rules rest on
    rules: Count | None = None  # format 1 had only the first rules
    seed: Seed
    step: Step
    digest: str = ""
    params: dict[str, Value] = {}
    generator: GeneratorState
    state: S
    tracks: Annotated[dict[str, SavedGroup], msgspec.Meta(max_length=MAX_TRACKS)] = {}
    story: StoryMemory | None = None
    ramps: dict[str, Ramping] = {}
    attempt: Attempt | None = None
    origin: Origin[E, S] | None = None
    journal: list[EditGroup[E]] = []
    journal_digest: str = ""  # of the origins and journals, to tell if they were edited by hand
    waiting: Count = 0  # how many of the journal's edit groups at `step` are not yet made
    reached: Step = 0  # past `step` if the run was rewound before it was saved
    undone: list[OlderUndo] = []  # before format 3, `journal` kept the undone edits
    cut: Cut[S] | None = None
    marks: list[msgspec.Raw] = []  # a few past digests, which saves had before format 3
    record_every: Annotated[int, msgspec.Meta(ge=1, le=MAX_SEED)] | None = None
    milestone: Step | None = None  # the step at which the run first reached its world's milestone
    past: SavedPast = SavedPast()
    lesson_work: Work | None = None
    window: dict[str, Any] = {}
    futures: list[SavedFuture[E]] = []
    origins: list[SavedOrigin[E, S]] = []
    redo: list[SavedRedo] = []
    # These are read one by one, so that damage to one of them loses nothing else.
    stored: list[Any] = []  # each is a `Stored`
    parts: list[Any] = []  # each is text: xz, and then base64


AnySave = SaveFile[Any, Any]
