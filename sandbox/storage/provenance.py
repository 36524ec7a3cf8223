"""What a save records of the code and machine that made it, and what to do when they differ.

A world may go on under edited code, but its user is told at once, and whatever is run from then on
can always be rewound.
"""

import hashlib
import platform
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

import msgspec
import numpy as np

from ..catalog import LISTINGS, app_version, code_digest, fingerprint
from ..engine.timeline import Timeline
from ..errors import quoted
from ..kit.world import AnyWorld
from .save_format import AnySave

CHECK_SECONDS = 3.0  # as a save opens; the rest of a longer past is checked as it is visited
EDITED_PLUGIN = "the plug-in's code has changed since it was saved"
EDITED_APP = "Demiurge's own code has been edited since it was saved"
UNEXPLAINED = "it was made with other rules, or on a processor that rounds differently"


class Doubt(NamedTuple):
    """The reason to give if a replay of a save should turn out to differ from it."""

    reason: str
    is_foreign: bool = True  # whether something is known to be other than when it was saved

    @property
    def is_of_code(self) -> bool:
        return self.reason in (EDITED_PLUGIN, EDITED_APP)


def this_machine() -> str:
    return f"{platform.system()} {platform.machine()} with numpy {np.__version__}"


def code_of(world: AnyWorld) -> str:
    found = fingerprint(world.name)
    return found.plugin or found.app


def journal_digest(file: AnySave) -> str:
    futures = [(it.origin, it.after, it.journal, it.moments, it.log) for it in file.futures]
    others = (file.origins, futures) if futures else ()
    text = msgspec.json.encode((file.origin, file.journal, *others), order="sorted")
    return hashlib.sha256(text).hexdigest()


def change_of_rules(file: AnySave, world: AnyWorld) -> str:
    """How the rules have changed since the save was made; empty if they have not."""
    if (rules := file.rules or 1) != world.rules:
        return (
            f"it was saved under version {rules} of the rules, "
            f"and goes on under version {world.rules}"
        )
    return ""


def change_of_plugin(world: AnyWorld, code: str, plugin_code: str) -> str:
    """Say so if the world is a plug-in whose hashes are not these. Format 2 has only the second."""
    if not LISTINGS[world.name].plugin:
        return ""
    is_same = code == code_of(world) if code else plugin_code in ("", code_digest(world))
    return "" if is_same else EDITED_PLUGIN


def doubt_about(file: AnySave, world: AnyWorld) -> Doubt:
    """Find the likeliest reason for a replay of this save to differ, if it should."""
    plugin = LISTINGS[world.name].plugin
    if new_code := change_of_plugin(world, file.code, file.plugin_code):
        return Doubt(new_code)
    # A new version has other code too, but it says through `World.rules` when results change.
    if not plugin and file.app == app_version() and file.code not in ("", code_of(world)):
        return Doubt(EDITED_APP)
    if not file.journal_digest:
        return Doubt(
            "it was made on another kind of machine, or its origin or journal was edited by hand"
        )
    if file.journal_digest != journal_digest(file):
        return Doubt("its origin or journal was edited by hand")
    if file.plugin != plugin:
        return Doubt(f"it was made by another version of the plug-in ({file.plugin})")
    if file.machine != this_machine():
        return Doubt(f"it was made on another kind of machine ({file.machine})")
    if file.app != app_version():
        return Doubt(f"it was made by another version of Demiurge ({file.app})", bool(plugin))
    return Doubt(UNEXPLAINED, is_foreign=False)


def notice_of_new_code(doubt: Doubt, timeline: Timeline) -> str:
    """Tell the user if a world whose past was kept goes on under edited code."""
    told = f"This world goes on under other code: {doubt.reason}."
    if doubt.is_of_code and timeline.future.unproved:
        return (
            f"{told} It can always go back to step {timeline.step:,}, "
            "and further if a replay repeats its past."
        )
    repeats = " The new code repeats its past." * (timeline.first < timeline.moment)
    return told + repeats if doubt.reason == EDITED_PLUGIN else ""


def notice_of_unstored_futures(timeline: Timeline) -> str:
    """Name the futures whose ends the save lacks, so that no replay can be checked against them."""
    others = (each for each in timeline.futures if each is not timeline.future)
    unsure = [
        quoted(each.name)
        for each in others
        if each.end > max([each.first, *(landmark.moment for landmark in each.landmarks)])
    ]
    if not unsure:
        return ""
    names = unsure[0] + (f" and {len(unsure) - 1:,} more" if unsure[1:] else "")
    return f"Of the future {names}, the save holds the edits but not the end, which may now differ."


class _TooLong(Exception):
    pass


def check_briefly(timeline: Timeline) -> None:
    """Prove as much of a past as can be replayed while the save opens."""
    deadline = monotonic() + CHECK_SECONDS

    def give_up_when_late(done: int, total: int) -> None:
        if monotonic() > deadline:
            raise _TooLong

    with suppress(_TooLong):
        timeline.prove_past(give_up_when_late)
