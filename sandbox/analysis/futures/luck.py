"""The answer to "Is it luck?": two futures repeated on the same seeds, and what that shows."""

from math import isfinite, nan
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, structs
from numpy.typing import NDArray

from ...engine.origin import FileStruct, Step
from ...util.text import counted
from ..statistics import CONFIDENCE, FEWEST_RUNS, paired_margin
from .wording import number, numbers_apart

LARGEST = 1e100  # a greater value counts as none, since its square would overflow

Values = list[Annotated[float, Meta(ge=-LARGEST, le=LARGEST)] | None]  # one for each seed


class Verdict(NamedTuple):
    """A short answer, the sentence that backs it, and what a reader should bear in mind."""

    answer: str
    sentence: str
    caution: str


class Repeated(FileStruct, frozen=True):
    """Every metric of two futures at one step, on each of some seeds. A save keeps it."""

    keys: tuple[str, str]  # of the two futures, which change when they do
    step: Step
    values: dict[str, tuple[Values, Values]]  # by metric
    picked: str = ""  # the metric that differed most in the futures themselves
    notes: tuple[str, ...] = ()  # sentences on runs that did not go as the futures did

    def __post_init__(self) -> None:
        if not self.values or any(len(one) != len(other) for one, other in self.values.values()):
            raise ValueError("it needs a metric, with as many values for one future as the other")

    def facing(self, keys: tuple[str, str]) -> "Repeated | None":
        """Return it with the futures in that order, or None if it is about other futures."""
        if keys == self.keys:
            return self
        if keys != self.keys[::-1]:
            return None
        turned = {name: (other, one) for name, (one, other) in self.values.items()}
        return structs.replace(self, keys=keys, values=turned)

    def verdict(self, metric: str, title: str, step_name: str, own_gap: float = nan) -> Verdict:
        """Judge the difference in one metric, from the seeds on which both futures have it.

        `own_gap` is A less B in the futures themselves, if that is known.
        """
        values = np.array(self.values[metric], float)
        one, other = values[:, np.isfinite(values).all(axis=0)]
        seeds, what = values.shape[1], f"{title} at {step_name} {self.step:,}"
        if len(one) < FEWEST_RUNS:
            sentence = f"{what} has a value in both on only {len(one)} of {counted(seeds, 'seed')}."
            return Verdict("It cannot be told.", sentence, " ".join(self.notes))
        caution = (
            "This measure differed most in your run. The repeats are new, so the test is fair."
            if metric == self.picked
            else "If you try many measures, about 1 in 20 will pass by luck alone."
        )
        on = f"{len(one)} new seeds"
        if len(one) < seeds:
            on = f"the {len(one)} of {seeds} new seeds that gave both a value"
        answer, finding = _judged(one, other)
        sentences = [f"On {on}, {what} {finding}.", _how_often(one, other)]
        if isfinite(own_gap) and own_gap:
            sentences.append(f"In your run, A is {_way(own_gap)} by {number(abs(own_gap))}.")
        return Verdict(answer, " ".join(filter(None, sentences)), " ".join([*self.notes, caution]))


def _way(gap: float) -> str:
    return "lower" if gap < 0 else "higher"


def _how_often(one: NDArray[np.float64], other: NDArray[np.float64]) -> str:
    """Count the seeds behind the means, since a mean can come from one run or from all."""
    gaps = one - other
    if not np.ptp(gaps):
        return ""
    if min(one.min(), other.min()) == 0:
        present = counted(int(np.count_nonzero(one)), "seed")
        return f"It was above 0 on {present} in A, and on {np.count_nonzero(other)} in B."
    way = _way(gaps.mean())
    return f"A was {way} on {np.count_nonzero(gaps < 0 if way == 'lower' else gaps > 0)} of them."


def _judged(one: NDArray[np.float64], other: NDArray[np.float64]) -> tuple[str, str]:
    gaps = one - other
    if not gaps.any():
        return "No difference.", "was the same in A as in B every time"
    means = "averaged {} in A and {} in B".format(*numbers_apart(one.mean(), other.mean()))
    size, margin = abs(float(gaps.mean())), paired_margin(gaps)
    way = _way(gaps.mean())
    if not margin:
        return "Not luck.", f"{means}: A was {way} by {number(size)} every time"
    interval = "{:.0%} interval {} to {}".format(
        CONFIDENCE, *numbers_apart(size - margin, size + margin)
    )
    finding = f"{means}: A is {way} by {number(size)}" if size else means
    if size > margin:
        return "Not luck.", f"{finding} ({interval})"
    return "It may be luck.", f"{finding}, but the {interval} includes 0"
