"""Find the line of a key in TOML text, which `tomllib` does not tell."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from ..errors import SandboxError
from .files import MEGABYTE

Key = str | int

MAX_TEXT = MEGABYTE  # a search parses the text a dozen times
STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
_TOKEN = re.compile(rf"{STRING_OR_COMMENT.pattern}|[][{{}}\n]", re.DOTALL)


class TomlLines:
    def __init__(self, text: str) -> None:
        """`text` is valid TOML."""
        self._text = text

    @contextmanager
    def naming(self, *keys: Key) -> Iterator[None]:
        """Add a line to any SandboxError raised inside: that of the key that the message names."""
        try:
            yield
        except SandboxError as error:
            line = self.line_of(*keys, *_keys_named(str(error)))
            raise SandboxError(f"{error} (line {line:,})" if line else str(error)) from None

    def line_of(self, *keys: Key) -> int | None:
        """The first line of the statement that gives as many of these nested keys as exist."""
        if len(self._text) > MAX_TEXT or not (depth := self._depth(len(self._text), keys)):
            return None
        ends = self._statement_ends
        found = bisect_left(ends, depth, key=lambda end: self._depth(end, keys))
        return self._text.count("\n", 0, ends[found - 1]) + 1

    def headers(self, name: str) -> tuple[int, ...]:
        """The line of each `[[name]]`."""
        text, header = self._text, re.compile(rf"[ \t]*\[\[[ \t]*{re.escape(name)}[ \t]*]]")
        starts = (start for start in self._statement_ends if header.match(text, start))
        return tuple(text.count("\n", 0, start) + 1 for start in starts)

    @cached_property
    def _statement_ends(self) -> list[int]:
        ends, depth = [0], 0
        for token in _TOKEN.finditer(self._text):
            depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
            if token[0] == "\n" and not depth:
                ends.append(token.end())
        return [*ends, len(self._text)]

    def _depth(self, end: int, keys: tuple[Key, ...]) -> int:
        """How many of the keys the text before `end` has."""
        value: Any = {key.lower(): each for key, each in tomllib.loads(self._text[:end]).items()}
        for depth, key in enumerate(keys):
            if isinstance(value, list) and isinstance(key, int):
                value = dict(enumerate(value))
            if not isinstance(value, dict) or key not in value:
                return depth
            value = value[key]
        return len(keys)


def _keys_named(message: str) -> list[Key]:
    """From one of msgspec's messages, such as "unknown field `txt` - at `lesson.steps[2]`"."""
    place = re.search(r" - at `([^`]*)`", message)
    parts = re.findall(r"\w+", place[1]) if place else []
    unknown = re.findall(r"unknown field `([^`]*)`", message)
    return [*(int(part) if part.isdecimal() else part for part in parts), *unknown]
