"""Read a number as a pupil types it: 0,5 or 50% or 1/2 or "about 40 turns"."""

import math
import re
import unicodedata
from typing import NamedTuple

from ..errors import SandboxError, quoted
from ..util.numerals import read_number
from ..util.text import tidy

PER_CENT, RATIO = "%", ":1"

_NUMBER = r"(?:[1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)(?:e[-+]?\d+)?"
_QUANTITY = re.compile(
    rf"(?P<sign>[-+]?) ?(?:(?P<whole>\d+) (?=\d+/))?(?P<first>{_NUMBER})"
    rf"(?: ?(?P<over>/|÷|:|in|out of|of) ?(?P<second>{_NUMBER}))?"
    r"(?P<percent> ?(?:%|per ?cent))?(?P<rest>.*)"
)
_OPENING = re.compile(
    r"(?:(?:i think|i got|it is|it's|its|it was|there (?:are|were|is|was)|about|approximately|"
    r"approx\.?|roughly|around|nearly|almost|maybe|circa|ca?\.|~|≈|turn|generation),? ?)*"
)
# After a number, these words would make it another one.
_CHANGING = re.compile(
    r"\b(?:k|m|hundreds?|thousands?|millions?|dozen|half|thirds?|quarters?|fifths?|tenths?|and|or|"
    r"point|squared|less|fewer|lower|smaller|down|decrease|drop|fall|not)\b"
)
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_IN_FIGURES = {
    "(?:a |one )?half": "1/2",
    "(?:a |one )third": "1/3",
    "two thirds": "2/3",
    "(?:a |one )?quarter": "1/4",
    "three quarters": "3/4",
    "none": "0",
    "minus|negative": "-",
    **{word: str(count) for count, word in enumerate(_COUNTS)},
}
_SIGNS = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{FRACTION SLASH}": "/", "\u2019": "'", "·": "."}
)


class TypedNumber(NamedTuple):
    """A number that was typed, and the value of its last digit."""

    value: float
    last_digit: float


def read_typed(text: str, unit: str = "") -> list[TypedNumber]:
    """Read an answer, in the question's unit. There are two readings of one such as 1,500.

    Raises SandboxError, in words for the pupil, if it is not plainly one number.
    """
    found = _QUANTITY.fullmatch(plain := _plain(text))
    if not found:
        if re.search(r"\d", plain):
            raise SandboxError("Write only the number, with no words or signs before it.")
        raise SandboxError("Write a number, in figures.")
    unit = unit.replace(" ", "") if unit.replace(" ", "") == RATIO else tidy(unit)
    _check_rest(found["rest"].strip(" .!?"), unit)
    readings = _readings(found["first"])
    scale = -1.0 if found["sign"] == "-" else 1.0
    if found["over"]:
        if found["over"] == ":" and unit != RATIO:
            raise SandboxError("Write one number, and not a ratio.")
        whole, parts = float(found["whole"] or 0), _readings(found["second"])[0].value
        if not parts:
            raise SandboxError("Nothing can be divided by zero.")
        readings = [TypedNumber(whole + readings[0].value / parts, math.inf)]
        scale *= 100 if is_per_cent(unit) and not found["percent"] else 1
    if found["percent"] and not is_per_cent(unit):
        if unit:
            raise SandboxError(f"Give it in {quoted(unit)}, and not in per cent.")
        scale /= 100
    return [TypedNumber(each.value * scale, each.last_digit * abs(scale)) for each in readings]


def is_per_cent(unit: str) -> bool:
    return bool(re.match(r"%|per ?cent", unit.casefold()))


def _plain(text: str) -> str:
    """The answer in plain figures, without any working or opening words."""
    text = re.sub(r"[¼-¾⅐-⅞]", r" \g<0>", text)  # 1½ must not become 11/2
    text = re.sub(r"(?<=\d)[⁰¹²³⁴-⁹]", r"^\g<0>", text)  # nor 5² become 52
    text = tidy(unicodedata.normalize("NFKC", text)).casefold().translate(_SIGNS)
    text = re.split(r"=(?<![<>!]=)", text)[-1].strip()
    for words, figures in _IN_FIGURES.items():
        text = re.sub(rf"\b(?:{words})\b", figures, text)
    opening = _OPENING.match(text)
    return text[opening.end() :] if opening else text


def _check_rest(rest: str, unit: str) -> None:
    """Check what follows the number, which may only say what it counts."""
    own_unit = unicodedata.normalize("NFKC", unit).casefold()
    if rest in ("", "ish", "-ish", own_unit):
        return
    if re.search(r"\d", rest):
        raise SandboxError("Write one number, and not a range, a list or a sum.")
    if changing := _CHANGING.search(rest):
        raise SandboxError(
            f"Write it in figures, without {quoted(changing[0])}. A fall has a minus sign."
        )
    is_free = not unit or unit == RATIO or is_per_cent(unit)
    if not (is_free or own_unit.startswith(rest.rstrip("s")) or own_unit.rstrip("s") in rest):
        raise SandboxError(f"Give it in {quoted(unit)}, and not in {quoted(rest)}.")


def _readings(digits: str) -> list[TypedNumber]:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        large = TypedNumber(float(re.sub(r"\D", "", digits)), 1)
        small = TypedNumber(large.value / 1000, 0.001)
        return [large, small] if "," in digits else [small, large]
    value = read_number(digits, whole=False)
    if value is None or not abs(value) < 1e100:
        raise SandboxError(f"{quoted(digits)} is not a number. Write it like 1500 or 0.5.")
    figures, _, power = digits.partition("e")
    decimals = re.search(r"[.,](\d+)$", figures)
    is_grouped = decimals and figures.count(decimals[0][0]) > 1
    places = len(decimals[1]) if decimals and not is_grouped else 0
    return [TypedNumber(float(value), float(f"1e{int(power[:9] or 0) - places}"))]
