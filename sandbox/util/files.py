"""Reading and writing users' files, with errors that name the cause."""

import codecs
import os
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.resources import files
from itertools import count
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from ..errors import SandboxError, blaming, quoted

MEGABYTE = 2**20
DRAFT = ".draft-"
ABANDONED_SECONDS = 60  # a draft changed more recently may be another writer's
RETRY_SECONDS = (0.02, 0.1, 0.4)  # a virus scanner or a sync client holds a file for a moment
IN_USE = "another program, such as a spreadsheet, may have it open"

StrPath = str | os.PathLike[str]

_open_drafts: set[Path] = set()


class FileInUse(SandboxError):
    """Windows would not replace a file that is open, so the new one is `kept` beside it."""

    def __init__(self, path: StrPath, kept: Path) -> None:
        super().__init__(path, kept)
        self.path = path
        self.kept = kept

    def __str__(self) -> str:
        return (
            f"cannot replace {self.path}: {IN_USE}. The new file is kept as {self.kept.name}, "
            "in the same folder. Close the old one before you write to it again"
        )


def resource(*parts: str) -> Path:
    """A file or folder that comes with the app."""
    return Path(str(files("sandbox.resources"))).joinpath(*parts)


def user_folder() -> Path:
    """Where the settings, the library and the autosaves are. `DEMIURGE_HOME` moves it."""
    return folder_named_by("DEMIURGE_HOME") or user_data_path("demiurge", appauthor=False)


def folder_named_by(variable: str) -> Path | None:
    """The folder that an environment variable names, with any "~" expanded, or None."""
    name = os.environ.get(variable)
    return path_of(name) if name else None


def examples() -> list[Path]:
    """The saved worlds that come with the app."""
    return sorted(Path(str(files("sandbox.saves"))).glob("*.json"))


def path_of(given: StrPath) -> Path:
    """Make a Path, expanding a leading "~". As in a shell, an unknown "~name" stays as it is."""
    name = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(name, str) or "\0" in name:
        raise SandboxError(f"{quoted(name)} is not a path")
    first, *rest = Path(name).parts or [""]
    home = Path(os.path.expanduser(first))  # noqa: PTH111 (Path's own raises)
    # On Windows, Python makes up a home folder for any name.
    return home.joinpath(*rest) if first == "~" or os.path.isdir(home) else Path(name)  # noqa: PTH112


def read_text(path: Path, limit: int) -> str:
    """Read a UTF-8 file of at most `limit` bytes. The caller adds the file's name to an error."""
    with _reading(path, limit):
        text = path.read_text(encoding="utf-8-sig")
    _refuse_if_blank(text)
    return text


def read_utf8(path: Path, limit: int) -> bytes:
    """Like `read_text`, for a large file whose decoder takes bytes. It keeps its line endings."""
    with _reading(path, limit):
        content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        _refuse_if_blank(content.decode())
    return content


def _refuse_if_blank(text: str) -> None:
    if not text or text.isspace():
        raise SandboxError("the file is empty")


def read_bytes(path: Path, limit: int) -> bytes:
    with _reading(path, limit):
        return path.read_bytes()


def first_bytes(path: Path, count: int) -> bytes:
    """The start of a file, or nothing if it cannot be read."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(count)
    return b""


@contextmanager
def _reading(path: Path, limit: int) -> Iterator[None]:
    try:
        if path.exists() and not path.is_file():
            raise SandboxError("this is not a file")
        if path.stat().st_size > limit:
            raise SandboxError(f"a file of this kind is limited to {limit // MEGABYTE:,} MB")
        yield
    except OSError as error:
        raise SandboxError(_cause(error)) from None
    except UnicodeDecodeError:
        raise SandboxError("this is not UTF-8 text; save it again as UTF-8") from None
    except MemoryError:
        raise SandboxError("there is not enough memory to read it") from None


@contextmanager
def decoding(problem: str, text: str | bytes = "") -> Iterator[None]:
    """Turn a decoder's errors into SandboxError. With the text, they name a line, not a byte."""
    try:
        yield
    except msgspec.DecodeError as error:
        cause = str(error).replace("`$.", "`")[:300]
        if text and (place := re.search(r"\(byte (\d+)\)$", cause)):
            before = text[: int(place[1])]
            before = (before.encode() if isinstance(before, str) else before)[: int(place[1])]
            line = before.count(b"\n") + 1
            cause = f"{cause[: place.start()]}(line {line:,})"
        raise SandboxError(f"{problem}: {cause}") from None
    except RecursionError:
        raise SandboxError(f"{problem}: it is nested too deeply") from None
    except MemoryError:
        raise SandboxError(f"{problem}: there is not enough memory") from None


@contextmanager
def attempting(verb: str, path: StrPath) -> Iterator[None]:
    """Turn the system's errors into SandboxError: "cannot write PATH: the cause"."""
    try:
        yield
    except OSError as error:
        raise SandboxError(f"cannot {verb} {path}: {_cause(error)}") from None


def stem_of(path: StrPath) -> str:
    """A file's name without its suffix, for a title. Bytes that are not text are replaced."""
    return Path(path).stem.encode(errors="replace").decode()


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Give a temporary file to write, which replaces `path` only once it is whole on disk."""
    target, draft = _target_and_draft(path)
    _remove_abandoned_drafts(target)
    _open_drafts.add(draft)
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        if not _replaced(target, draft):
            kept = draft.rename(unused_name(target, "new"))
            raise FileInUse(path, kept)
        _sync_folder(target.parent)
    except OSError as error:
        raise SandboxError(f"cannot write {path}: {_cause(error)}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
        _open_drafts.discard(draft)


def unused_name(path: Path, word: str) -> Path:
    """The first of `NAME-word-1`, `NAME-word-2` and so on that no file has."""
    names = (path.with_stem(f"{path.stem}-{word}-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def remove_open_drafts() -> None:
    """Delete unfinished temporary files, just before the process ends."""
    for draft in _open_drafts.copy():
        with suppress(OSError):
            draft.unlink()


def write(path: StrPath, content: bytes | str) -> None:
    """Write a whole file, or leave the old one as it was."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def check_writable(path: StrPath) -> None:
    """Raise SandboxError if a path cannot be written, so that a long run is not wasted."""
    target, draft = _target_and_draft(path)
    with attempting("write", path):
        draft.touch()
        draft.unlink()
        try:
            with suppress(FileNotFoundError):
                target.open("rb+").close()
        except PermissionError:
            raise SandboxError(f"cannot write {path}: {IN_USE}. Close it, and try again") from None


def check_suffix(path: StrPath | None, suffix: str, *others: str) -> None:
    """Refuse a name with another format's suffix. "out" and "rate-0.5" have no suffix."""
    found = Path(path or "").suffix.lower()
    if re.fullmatch(r"\.\d?[a-z][a-z\d]*", found) and found not in (suffix, *others):
        raise SandboxError(f"{path} would not be a {found} file; end its name in {suffix}")


def _target_and_draft(path: StrPath) -> tuple[Path, Path]:
    with blaming("cannot write"):
        given = path_of(path)
    try:
        target = given.resolve()
        if target.exists() and not target.is_file():
            raise SandboxError(f"cannot write {path}: it is not a plain file")
        if target.exists() and not os.access(target, os.W_OK):
            raise SandboxError(f"cannot write {path}: it is read-only")
    # A name that cannot be encoded raises ValueError, and a loop of links raises RuntimeError.
    except (OSError, ValueError, RuntimeError) as error:
        raise SandboxError(f"cannot write {path}: {_cause(error)}") from None
    # The suffix stays last, since some writers choose their format by it.
    return target, target.with_name(f"{_prefix(target)}{secrets.token_hex(4)}{given.suffix}")


def _replaced(target: Path, draft: Path) -> bool:
    for seconds in (0, *RETRY_SECONDS):
        time.sleep(seconds)
        with suppress(PermissionError):
            draft.replace(target)
            return True
    return False


def _prefix(target: Path) -> str:
    """How the names of a file's drafts begin. It is a hash, as the full name may be too long."""
    return f"{DRAFT}{zlib.crc32(os.fsencode(target.name)):08x}-"


def _remove_abandoned_drafts(target: Path) -> None:
    """Delete the drafts of this file that a killed process has left behind."""
    for name in _drafts_first_seen(target.parent):
        if name.startswith(_prefix(target)):
            with suppress(OSError):
                draft = target.with_name(name)
                if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                    draft.unlink()


@lru_cache
def _drafts_first_seen(folder: Path) -> list[str]:
    """List the drafts in a folder, only once, since a sweep writes a great many files there."""
    with suppress(OSError):
        return [path.name for path in folder.glob(f"{DRAFT}*")]
    return []


def _sync_folder(folder: Path) -> None:
    """Flush the folder to disk, so that a rename survives a power cut. Not every system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
