"""An individual's condition as one line of text, such as `age=40 asleep=true fired=3,0,1,`.

A scenario that places thousands of individuals would be too large with a TOML table for each.
"""

from collections.abc import Sequence
from typing import Annotated, Self

import msgspec

from ...errors import SandboxError, blaming
from ...util.files import decoding

ConditionLine = Annotated[str, msgspec.Meta(max_length=2_000)]


class Condition(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A subclass declares the fields: numbers, truth values, words, and tuples of numbers."""

    def line(self) -> str:
        fields = msgspec.to_builtins(self)
        return " ".join(f"{name}={_word(value)}" for name, value in fields.items())

    @classmethod
    def read(cls, lines: Sequence[str]) -> list[Self]:
        conditions = []
        for number, line in enumerate(lines, start=1):
            with blaming(f"line {number:,}"), decoding("it has a mistake"):
                fields = dict(map(_field, line.split()))
                conditions.append(msgspec.convert(fields, cls, strict=False))
        return conditions


def _word(value: object) -> str:
    """A tuple ends in a comma, so that one with a single number is still a tuple."""
    if isinstance(value, tuple | list):
        return "".join(f"{each}," for each in value)
    return str(value).lower().replace(" ", "_")


def _field(word: str) -> tuple[str, object]:
    name, equals, value = word.partition("=")
    if not equals:
        raise SandboxError(f"write each field as name=value, as in {name[:40]}=1")
    return name, value.removesuffix(",").split(",") if "," in value else value.replace("_", " ")
