"""Read numbers as people type them: with separators, in lists and as ranges."""

import math
import re
from fractions import Fraction
from itertools import pairwise

from ..errors import SandboxError, quoted
from .text import tidy

WITH_COMMAS = r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"
COMMA_ADVICE = (
    "a comma there could mark thousands, decimals or the next value, "
    "so write numbers like 1000 and 0.5"
)

_WITH_POINTS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_GROUPED = re.compile(
    r"(?P<whole>[-+]?[1-9]\d{0,2}(?P<mark>[,.' \u2019])\d{3}(?:(?P=mark)\d{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d+))?"
)
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?")
_DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")


def read_number(text: str, whole: bool) -> float | None:
    """The number that `text` means, or None if it is no number or could mean two.

    Either a point or a comma may mark decimals. In 1,000 the comma marks thousands.
    """
    text = _tidied(text)
    if _WITH_POINTS.fullmatch(text):
        return None if whole else float(text)
    if grouped := _GROUPED.fullmatch(text):
        text = grouped["whole"].replace(grouped["mark"], "")
        text += f".{grouped['fraction']}" if grouped["fraction"] else ""
    elif not whole and _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    try:
        return int(text) if re.fullmatch(r"[-+]?\d{1,30}", text) else float(text)
    except ValueError:
        return None


def without_doubt(text: str, whole: bool, decimal_commas: bool) -> str:
    """Prepare a number for `read_number`, for a user who may write decimals with a comma.

    Such a user sees 1,500 for fifteen hundred in the window, and for one and a half everywhere
    else. So unless the number must be whole, 1,500 and 1.500 raise SandboxError.
    """
    if not (decimal_commas and (doubtful := _DOUBTFUL.fullmatch(number := _tidied(text)))):
        return text
    large, small = number.replace(doubtful[1], ""), number.replace(",", ".")
    if whole:
        return large
    small = small.rstrip("0").rstrip(".") if small.endswith("0") else f"{small}0"
    raise SandboxError(f"{quoted(number)} could mean two numbers, so write {large} or {small}")


def separator_advice(text: str, whole: bool) -> str:
    """Advice to add to the error for `text` if a separator may be the cause, or else ""."""
    if whole and _WITH_POINTS.fullmatch(text):
        return "; a point there could mark thousands or decimals, so leave it out"
    if whole and (read_number(text, True) is not None or (read_number(text, False) or 0) % 1):
        return ""  # it is out of range, or plainly a fraction
    is_plain = not _DOUBTFUL.fullmatch(text) and read_number(text, whole) is not None
    return f"; {COMMA_ADVICE}" if re.search(r"\d,\d", text) and not is_plain else ""


def listed_values(text: str, highest: float) -> list[str]:
    """Split a typed list at its commas and semicolons.

    In a list with a space after each comma, 1,500 is one number, and with semicolons so is 0,5.
    In any other list 1,500 could be one value or two, so it raises SandboxError, unless it is
    above `highest`, the largest value allowed.
    """
    parts, values = _spaced_parts(text), []
    for part in parts:
        has_thousands = len(parts) > 1 and re.fullmatch(WITH_COMMAS, part)
        is_one_value = has_thousands or (";" in text and _are_numbers(part))
        values += [part] if is_one_value else _split_at_commas(part, highest)
    return values


def listed_numbers(text: str, highest: float, whole: bool, decimal_commas: bool) -> list[str]:
    """Split a list as `listed_values` does, but never take 4,5 for two values if it could be one.

    `decimal_commas` is as for `without_doubt`. Raises SandboxError if there are two readings.
    """
    parts = _spaced_parts(text)
    is_spaced = len(parts) > 1 or ":" in text
    if not whole and decimal_commas and is_spaced and all(map(_are_numbers, parts)):
        values = parts
    else:
        values = listed_values(text, highest)
        for part in [] if whole else parts:
            has_two_readings = _are_numbers(part) or (decimal_commas and "." not in part)
            if part not in values and has_two_readings:
                raise SandboxError(
                    f"in {quoted(part)}, a comma could mark decimals or the next value, so write "
                    "decimals with a point, and put a space after each comma: 0.5, 1"
                )
    return [
        ":".join(without_doubt(number, whole, decimal_commas) for number in value.split(":"))
        for value in values
    ]


def range_values(text: str, most: int, whole: bool = False) -> tuple[list[str], bool]:
    """The values of FIRST:LAST:STEP, as if typed, and whether the steps land on LAST.

    They are worked out as fractions, so 0:1:0.1 has 0.3 and not 0.30000000000000004.
    """
    parts = [read_number(part.strip(), whole) for part in text.split(":")]
    numbers = [Fraction(str(part)) for part in parts if part is not None and math.isfinite(part)]
    if len(parts) != 3 or len(numbers) != 3:
        raise SandboxError(f"a range is FIRST:LAST:STEP, such as 0:10:2, not {quoted(text)}")
    first, last, step = numbers
    step = -abs(step) if last < first else step
    if not step or (steps := (last - first) / step) < (first != last):
        raise SandboxError(
            f"the step of {quoted(text)} does not lead from its first value to its last; "
            "a range is FIRST:LAST:STEP"
        )
    if steps >= most:
        raise SandboxError(f"the range {quoted(text)} has over {most:,} values, which is the limit")
    values = (first + step * at for at in range(int(steps) + 1))
    return [str(each if each == int(each) else float(each)) for each in values], steps == int(steps)


def _tidied(text: str) -> str:
    """Undo what a word processor does to a number: special spaces, and a long minus sign."""
    return tidy(text).replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")


def _spaced_parts(text: str) -> list[str]:
    return [part.strip() for part in re.split(r",\s|;", text) if part.strip()]


def _are_numbers(text: str) -> bool:
    """Whether it reads as one number, or as the three of a range."""
    numbers = text.split(":")
    return len(numbers) in (1, 3) and all(read_number(each, False) is not None for each in numbers)


def _split_at_commas(text: str, highest: float) -> list[str]:
    """Split a list with no spaces. Digits like the 000 of 1,000 stay with the value before them."""
    values = [value.strip() for value in re.split(r",(?!0\d)", text) if value.strip()]
    for before, after in pairwise(values):
        first, second = before.split(":")[-1], after.split(":")[0]
        joined = f"{first},{second}"
        if re.fullmatch(WITH_COMMAS, joined) and float(one := joined.replace(",", "")) <= highest:
            raise SandboxError(
                f"in {quoted(joined)}, a comma could mark thousands or the next value. Write {one} "
                f'for one number, or put a space after each comma of the list: "{first}, {second}"'
            )
    if len(values) > 1 and any(re.search(r"(?<!\d)0,|,0\d(?!\d)|,\d{4}", each) for each in values):
        raise SandboxError(f"in {quoted(text)}, {COMMA_ADVICE}")
    return values
