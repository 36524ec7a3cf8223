"""Which files a save may replace, in a folder that a class shares."""

from pathlib import Path

import msgspec

from ..errors import SandboxError
from ..util.files import MEGABYTE, read_utf8
from .hand_ins import is_one_pupils
from .work import Work

MOST_READ = 512 * MEGABYTE


class _Save(msgspec.Struct):
    lesson_work: Work | None = None


def check_may_replace(path: Path, work: Work, is_open: bool) -> None:
    """Refuse to write over another pupil's work, or to put a pupil's work over any other file.

    `is_open` says that the file is the one from which this work was opened.
    """
    if not path.is_file():
        return
    try:
        theirs = msgspec.json.decode(read_utf8(path, MOST_READ), type=_Save).lesson_work or Work()
    except (SandboxError, msgspec.MsgspecError, RecursionError):
        theirs = Work()
    if theirs.is_begun:
        has_no_id = is_open and not theirs.id and theirs.pupil in ("", work.pupil)  # of format 2
        if not (has_no_id or is_one_pupils(theirs, work)):
            whose = f"{theirs.pupil.strip()}'s" if theirs.pupil.strip() else "another pupil's"
            raise SandboxError(f"{path.name} holds {whose} work, so it cannot be replaced")
    elif work.is_begun:
        raise SandboxError(f"{path.name} does not hold your answers, so it cannot be replaced")
