"""A condition on the metrics at which a run stops, such as `hunters >= 15`."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import SandboxError, blaming, quoted
from ..records.groups import GeneRange, read_comparison
from ..records.history import MetricRows
from ..records.metric_names import unknown_metric
from ..util.text import tidy

MAX_TEXT = 1_000
_NAME_AND_TEST = re.compile(r"([^<>=≤≥!]+)([<>=≤≥].*)")


@dataclass(frozen=True)
class Until:
    """It holds where all the comparisons of any one of its `alternatives` do."""

    alternatives: tuple[tuple[GeneRange, ...], ...]

    def __str__(self) -> str:
        """One spelling for each condition, which `read_until` reads back."""
        return " or ".join(" and ".join(it.called for it in each) for each in self.alternatives)

    def first_step(self, rows: MetricRows) -> float:
        """The first of these steps at which it holds, or NaN. An undefined metric meets no test."""
        met = [
            np.all([rows.between(each.gene, each.low, each.high) for each in tests], axis=0)
            for tests in self.alternatives
        ]
        return rows.first_step(np.any(met, axis=0))

    def holds(self, rows: MetricRows) -> bool:
        return not math.isnan(self.first_step(rows))


def read_until(text: object, metrics: Sequence[str]) -> Until:
    """Read comparisons of these metrics with numbers, joined by `and` and `or`."""
    with blaming("until"):
        if not isinstance(text, str) or len(text) > MAX_TEXT:
            raise SandboxError(f"expected text such as '{metrics[0]} >= 15', not {quoted(text)}")
        return Until(
            tuple(
                tuple(_comparison(each, metrics) for each in _split(alternative, "and"))
                for alternative in _split(tidy(text), "or")
            )
        )


def _split(text: str, word: str) -> list[str]:
    """Split at a word that follows a number, since a tracked group's name may hold it too."""
    return re.split(rf"(?i)(?<=\d) {word} ", text)


def _comparison(text: str, metrics: Sequence[str]) -> GeneRange:
    if not (match := _NAME_AND_TEST.fullmatch(text)):
        raise SandboxError(
            f"expected a metric, one of < <= == >= >, and a number, not {quoted(text)}"
        )
    typed, folded = match[1].strip(), {each.casefold(): each for each in metrics}
    if (name := typed if typed in metrics else folded.get(typed.casefold())) is None:
        raise SandboxError(unknown_metric(typed, metrics))
    if "%" in text.removeprefix(match[1]):
        raise SandboxError(
            f"compare {name} with a number that has no %. A frequency runs from 0 to 1, "
            "so 50% is 0.5"
        )
    word = re.sub(r"\W", "_", name.lower())  # a tracked group's name may be several
    test = read_comparison(word + match[2], [word])
    return GeneRange(name, test.low, test.high, called=f"{name} {_spelled(test, match[2])}")


def _spelled(test: GeneRange, typed: str) -> str:
    """Write a comparison's sign and number in the one way, however they were typed."""
    is_strict = typed[0] in "<>" and typed[1] != "="
    sign, limit = (">", test.low) if math.isfinite(test.low) else ("<", test.high)
    if is_strict:
        limit = math.nextafter(limit, -math.inf if sign == ">" else math.inf)
    sign = "==" if test.low == test.high else sign if is_strict else f"{sign}="
    return f"{sign} {limit + 0.0!r}".removesuffix(".0")
