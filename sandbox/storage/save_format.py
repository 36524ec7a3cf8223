"""The fields of a saved world. Each format has all those of the one before, and some more."""

from typing import Annotated, Any, Generic

import msgspec

from ..engine.origin import (
    Cut,
    E,
    EditGroup,
    Fallback,
    GeneratorState,
    Origin,
    PastDigest,
    S,
    Step,
    Undo,
)
from ..kit.edits import MAX_SEED, Count, Seed
from ..kit.params import Value
from ..lessons.work import Work
from ..records.groups import MAX_TRACKS
from ..records.story import StoryMemory
from ..records.tracking import SavedGroup
from .saved_past import SavedPast

FORMAT = 3

Label = Annotated[str, msgspec.Meta(max_length=200)]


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
    origin: Origin[E, S] | None = None
    journal: list[EditGroup[E]] = []
    journal_digest: str = ""  # of the origin and the journal, to tell if they were edited by hand
    waiting: Count = 0  # how many of the journal's edit groups at `step` are not yet made
    reached: Step = 0  # past `step` if the run was rewound before it was saved
    undone: list[Undo] = []
    cut: Cut[S] | None = None
    fallback: Fallback[S] | None = None
    marks: Annotated[list[PastDigest], msgspec.Meta(max_length=100)] = []
    record_every: Annotated[int, msgspec.Meta(ge=1, le=MAX_SEED)] | None = None
    milestone: Step | None = None  # the step at which the run first reached its world's milestone
    past: SavedPast = SavedPast()
    lesson_work: Work | None = None
    window: dict[str, Any] = {}


AnySave = SaveFile[Any, Any]
