"""The errors that bad input raises, and helpers for wording them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

OUT_OF_MEMORY = (
    "there is not enough memory for this world; make it smaller, or close other programs"
)


class SandboxError(Exception):
    """Bad input. The message names the cause, and nothing has changed."""


class GenomeError(SandboxError):
    """A mistake on one line of a genome's text, counted from 1."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(line, problem)
        self.line = line
        self.problem = problem

    def __str__(self) -> str:
        return f"line {self.line}: {self.problem}"


class AmbiguousFile(SandboxError):
    """A file that a world could read in more than one way. The window asks which is meant."""

    def __init__(self, message: str, world: str, path: Path) -> None:
        super().__init__(message, world, path)
        self.message = message
        self.world = world
        self.path = path

    def __str__(self) -> str:
        return self.message


def quoted(text: object, limit: int = 60) -> str:
    """A user's text as it goes into a message: quoted, on one line, and short."""
    text = str(text)
    return repr(text if len(text) <= limit else text[:limit] + "…")


def unknown(what: str, word: str, known: Iterable[str], likeness: float = 0.55) -> str:
    """Say that `word` is an unknown `what`, and suggest a known word if one is similar enough."""
    nearest = get_close_matches(word[:60].lower(), list(known), n=1, cutoff=likeness)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    return f"unknown {what} {quoted(word)}{hint}"


@contextmanager
def blaming(where: object) -> Iterator[None]:
    """Put `where` (a file, a field) before the message of any SandboxError raised inside."""
    try:
        yield
    except AmbiguousFile as error:
        raise AmbiguousFile(f"{where}: {error}", error.world, error.path) from None
    except SandboxError as error:
        raise SandboxError(f"{where}: {error}") from None


@contextmanager
def explaining_memory_errors() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise SandboxError(OUT_OF_MEMORY) from None
