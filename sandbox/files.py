"""Reading and writing users' files, with errors that name the cause."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from platformdirs import user_data_path

from .errors import SandboxError

MEGABYTE = 2**20

StrPath = str | os.PathLike[str]


def resource(*parts: str) -> Path:
    """A file or folder that comes with the app."""
    return Path(str(files("sandbox.resources"))).joinpath(*parts)


def user_folder() -> Path:
    """Where the settings, the library and the autosaves are. `DEMIURGE_HOME` moves it."""
    return Path(os.environ.get("DEMIURGE_HOME") or user_data_path("demiurge", appauthor=False))


def examples() -> list[Path]:
    """The saved worlds that come with the app."""
    return sorted(Path(str(files("sandbox.saves"))).glob("*.json"))


def read_text(path: Path, limit: int) -> str:
    """A text file of at most `limit` bytes. Messages leave its name to the caller."""
    try:
        if path.exists() and not path.is_file():
            raise SandboxError("this is not a file")
        if path.stat().st_size > limit:
            raise SandboxError(f"a file of this kind is limited to {limit // MEGABYTE:,} MB")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SandboxError(_cause(error)) from None
    except UnicodeDecodeError:
        raise SandboxError("this is not UTF-8 text; save it again as UTF-8") from None
    if not text or text.isspace():
        raise SandboxError("the file is empty")
    return text


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """A temporary file to write, which takes the place of `path` only once it is whole on disk."""
    target, draft = _target_and_draft(path)
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise SandboxError(f"cannot write {path}: {_cause(error)}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write(path: StrPath, content: bytes | str) -> None:
    """Write a whole file, or leave the old one as it was."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def check_writable(path: StrPath) -> None:
    """Refuse now a path that would be refused after a long run."""
    _, draft = _target_and_draft(path)
    try:
        draft.touch()
        draft.unlink()
    except OSError as error:
        raise SandboxError(f"cannot write {path}: {_cause(error)}") from None


def _target_and_draft(path: StrPath) -> tuple[Path, Path]:
    try:
        target = Path(path).expanduser().resolve()
        if target.exists() and not target.is_file():
            raise SandboxError(f"cannot write {path}: it is not a plain file")
        if target.exists() and not os.access(target, os.W_OK):
            raise SandboxError(f"cannot write {path}: it is read-only")
    except (OSError, ValueError, RuntimeError) as error:  # a null, a loop of links, "~nobody"
        raise SandboxError(f"cannot write {path}: {_cause(error)}") from None
    # The suffix stays last, since some writers choose their format by it.
    return target, target.with_name(f".draft-{secrets.token_hex(4)}{target.suffix}")


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
