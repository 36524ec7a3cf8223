"""Parameters are declared once; forms, `--set`, validation and the docs all read that."""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
import numpy as np
from msgspec import inspect

from ..errors import SandboxError, quoted, unknown
from ..util.numerals import read_number, separator_advice

Value = bool | int | float | str | None

MAIN_GROUP = "Main"
AUTO = "auto"
_SWITCH_WORDS = {"on": True, "true": True, "yes": True, "1": True} | {
    "off": False,
    "false": False,
    "no": False,
    "0": False,
}


class Params(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The base of each world's parameters.

    A field is `Annotated[bool | int | float | Literal[...], param(...)]` with a default. An
    `Annotated[int, param(...)] | None` is worked out by the world when None ("auto"). A rule
    across fields raises SandboxError from `__post_init__`.
    """


P = TypeVar("P", bound=Params)


def param(
    title: str,
    help: str,
    low: float | None = None,
    high: float | None = None,
    *,
    group: str = MAIN_GROUP,
    restart: bool = False,
    added: tuple[str, Value] | None = None,
    changed: tuple[str, Value] | None = None,
    needs: str = "",
) -> msgspec.Meta:
    """Describe a parameter. Numbers need both bounds; `restart` means it is fixed during a run.

    The last three keep older saves and scenarios running as they did. `added` is the version that
    added the parameter, and the value at which the world runs as before. `changed` is the version
    that changed its default, and the old default. `needs` names an added parameter, a switch: while
    that has its old value, this one has no effect.
    """
    extra: dict[str, Any] = {"title": title, "help": help, "group": group, "restart": restart}
    extra |= {"added": added, "changed": changed, "needs": needs}
    return msgspec.Meta(ge=low, le=high, extra=extra)


@dataclass(frozen=True)
class Parameter:
    """One parameter's declaration, as plain data."""

    name: str
    kind: type
    default: Value
    title: str
    help: str
    group: str
    restart: bool
    optional: bool
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()
    added: tuple[str, Value] | None = None
    changed: tuple[str, Value] | None = None
    needs: str = ""

    @property
    def allowed(self) -> str:
        """The values it takes, in words."""
        if self.kind is bool:
            return "on or off"
        if self.choices:
            return ", ".join(self.choices)
        return f"{self.low:,} to {self.high:,}" + (f", or {AUTO}" if self.optional else "")

    def read(self, given: object) -> Value:
        """The value that `given` means, whether it was typed or passed from Python."""
        value = given.item() if isinstance(given, np.generic) else given
        if isinstance(value, str):
            value = self._from_text(value.strip().lower())
        if value is None and self.optional:
            return None
        if self.kind is bool and isinstance(value, int) and value in (0, 1):
            return bool(value)
        if isinstance(value, str) and value in self.choices:
            return value
        if self.kind in (int, float) and type(value) in (int, float):
            assert isinstance(value, int | float)
            if self.low <= value <= self.high and (self.kind is float or value == int(value)):
                return float(value) if self.kind is float else int(value)
        whole = "a whole number from " if self.kind is int else ""
        is_typed_number = isinstance(given, str) and self.kind in (int, float)
        advice = separator_advice(str(given).strip(), self.kind is int) if is_typed_number else ""
        raise SandboxError(
            f"{self.name} must be {whole}{self.allowed}, not {quoted(given)}{advice}"
        )

    def _from_text(self, text: str) -> object:
        if self.optional and text in (AUTO, "none"):
            return None
        if self.kind is bool:
            return _SWITCH_WORDS.get(text, text)
        if self.choices:
            return next(
                (each for each in self.choices if normal_name(each) == normal_name(text)), text
            )
        number = read_number(text, self.kind is int)
        return text if number is None else number


def parameters(declared: type[Params]) -> Mapping[str, Parameter]:
    """Every parameter of a world by name, in the order declared."""
    return _parameters(cast(Hashable, declared))


@cache
def _parameters(declared: type[Params]) -> Mapping[str, Parameter]:
    struct = inspect.type_info(declared)
    assert isinstance(struct, inspect.StructType)
    return {field.name: _describe(field) for field in struct.fields}


def _describe(field: inspect.Field) -> Parameter:
    members = field.type.types if isinstance(field.type, inspect.UnionType) else (field.type,)
    meta = next(member for member in members if isinstance(member, inspect.Metadata))
    facts: dict[str, Any] = {"name": field.name, "default": field.default, **(meta.extra or {})}
    facts["optional"] = len(members) > 1
    match meta.type:
        case inspect.IntType(ge=int(low), le=int(high)):
            return Parameter(kind=int, low=low, high=high, **facts)
        case inspect.FloatType(ge=least, le=most) if least is not None and most is not None:
            return Parameter(kind=float, low=least, high=most, **facts)
        case inspect.LiteralType(values=values):
            return Parameter(kind=str, choices=tuple(map(str, values)), **facts)
        case inspect.BoolType():
            return Parameter(kind=bool, **facts)
    raise TypeError(f"parameter {field.name} needs a plain type, and a number needs both bounds")


def is_on(declared: type[Params], values: Mapping[str, Value], switch: str) -> bool:
    """Whether the feature behind an added parameter is in use. With no switch, it always is."""
    added = parameters(declared)[switch].added if switch else None
    return added is None or values.get(switch, added[1]) != added[1]


def normal_name(name: str) -> str:
    """A name as it is declared, however it was typed."""
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def find(declared: type[Params], name: str) -> Parameter:
    """The parameter that a user means by `name`."""
    known = parameters(declared)
    if normal_name(name) in ("seed", "seeds"):
        raise SandboxError("the seed is not a parameter, and is given apart from them")
    if normal_name(name) not in known:
        raise SandboxError(unknown("parameter", name, known))
    return known[normal_name(name)]


def checked(declared: type[Params], changes: Mapping[str, object]) -> dict[str, Value]:
    """`changes` under their proper names, each of its proper type and within its bounds."""
    named = [(find(declared, name), value) for name, value in changes.items()]
    return {parameter.name: parameter.read(value) for parameter, value in named}


def override(params: P, changes: Mapping[str, object]) -> P:
    """`params` with `changes`, all checked."""
    return type(params)(**(as_dict(params) | checked(type(params), changes)))


def as_dict(params: Params) -> dict[str, Value]:
    return msgspec.structs.asdict(params)


def changed(params: Params) -> dict[str, Value]:
    """The parameters that differ from their defaults."""
    known = parameters(type(params))
    return {name: value for name, value in as_dict(params).items() if value != known[name].default}


def assignments(texts: Iterable[str]) -> dict[str, str]:
    """Split each `KEY=VALUE`."""
    pairs = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise SandboxError(f"expected KEY=VALUE, not {quoted(text)}")
        pairs[normal_name(name)] = value
    return pairs


def format_value(value: Value) -> str:
    """A value as a user would type it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return AUTO if value is None else str(value)


def typed(value: Value) -> str:
    """Write a value as a user would type it, with no ".0" on a whole number."""
    return format_value(value).removesuffix(".0")
