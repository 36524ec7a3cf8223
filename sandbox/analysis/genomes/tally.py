"""Counting the young of a cross against its Punnett square, with a chi-squared test."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...kit.ecosystem.genetics import Brood, HasGenetics, Karyotype, Locus
from ...util.text import counted, percent
from .punnett import Outcome, Square

SIGNIFICANCE = 0.05
FEWEST_EXPECTED = 5  # in any class, for the chi-squared distribution to be a fair guide
MOST_PARTS = 16  # of a ratio in whole numbers
TINY = 0.001  # a P below this is not written out, nor put down to chance
ON_A_MISFIT = (
    " Even a true ratio fails one test in twenty, so breed again and report both."
    " A wrong one keeps failing."
)


@dataclass(frozen=True)
class Tally:
    """The classes of young that a square expects, and how many of each were born."""

    chances: Mapping[str, float]
    observed: Mapping[str, int]
    estimated: int = 0  # how many numbers were taken from the counts, to work out the chances

    @classmethod
    def of(cls, chances: Mapping[str, float], classes: Sequence[str]) -> "Tally":
        return cls(chances, Counter(classes))

    @property
    def total(self) -> int:
        return sum(self.observed.values())

    @property
    def degrees_of_freedom(self) -> int:
        return max(len(self.chances) - 1 - self.estimated, 0)

    @property
    def chi_squared(self) -> float:
        expected = {name: chance * self.total for name, chance in self.chances.items()}
        return sum((self.observed[name] - each) ** 2 / each for name, each in expected.items())

    @property
    def p_value(self) -> float:
        return chi_squared_tail(self.chi_squared, self.degrees_of_freedom)

    @property
    def fits(self) -> bool:
        return self.p_value >= SIGNIFICANCE

    @property
    def needed(self) -> int:
        """The least total for which the test can be trusted."""
        return math.ceil(round(FEWEST_EXPECTED / min(self.chances.values()), 6))

    @property
    def figures(self) -> str:
        """Give the test's figures in a line, or nothing if there is only one class."""
        if not self.degrees_of_freedom:
            return ""
        freedom, p = counted(self.degrees_of_freedom, "degree"), self.p_value
        # Rounding down keeps a P that is just under the threshold from being shown as equal to it.
        shown = f"P < {TINY}" if p < TINY else f"P = {math.floor(1000 * p) / 1000:.3f}"
        return f"χ² = {self.chi_squared:,.2f}, {freedom} of freedom, {shown}"

    @property
    def observed_ratio(self) -> str:
        """Give the ratio of two classes in a sentence, or nothing if there are more or fewer."""
        counts = [self.observed[name] for name in self.chances]
        if len(counts) != 2 or not all(counts):
            return ""
        parts = (f"{count / min(counts):,.2f}".removesuffix(".00") for count in counts)
        return f"The young are {' : '.join(parts)}."

    @property
    def verdict(self) -> str:
        if not self.degrees_of_freedom:
            return "The square allows only one kind of young, so there is nothing to test."
        if self.total < self.needed:
            return (
                f"These are too few to trust the test, which needs {FEWEST_EXPECTED} expected in "
                f"every class. Breed at least {self.needed:,}."
            )
        fit = "fit" if self.fits else "do not fit"
        advice = ON_A_MISFIT * (TINY <= self.p_value < SIGNIFICANCE)
        share = percent(self.p_value).replace("<", "under ").replace(">", "over ")
        return (
            f"The counts {fit} the square: chance alone gives a gap at least this large "
            f"in {share} of such broods.{advice}"
        )


def outcomes_of(square: Square, brood: Brood) -> list[Outcome]:
    """Say which kind each young of a brood is."""
    columns = brood.young.columns
    genotypes = zip(*(columns[locus.name].tolist() for locus in square.loci), strict=True)
    sexes = columns["sex"].tolist()
    return [
        Outcome(each, sex if square.shows_sex else "")
        for each, sex in zip(genotypes, sexes, strict=True)
    ]


def whole_ratio(chances: Sequence[float]) -> list[int] | None:
    """Return chances as small whole numbers, such as 9, 3, 3 and 1, if they can be written so."""
    parts = [chance * MOST_PARTS for chance in chances]
    if not all(math.isclose(part, round(part)) for part in parts):
        return None
    return [round(part) // math.gcd(*map(round, parts)) for part in parts]


def chi_squared_tail(value: float, degrees_of_freedom: int) -> float:
    """Return the chance that a chi-squared variable is at least `value`.

    It is known in closed form for 1 and 2 degrees, and every two more add one term.
    """
    half, is_odd = value / 2, degrees_of_freedom % 2
    tail = math.erfc(math.sqrt(half)) if is_odd else math.exp(-half)
    for degrees in range(2 - is_odd, degrees_of_freedom, 2):
        tail += half ** (degrees / 2) * math.exp(-half) / math.gamma(degrees / 2 + 1)
    return min(tail, 1.0)


def on_stillbirths(
    world: HasGenetics[Any],
    params: Any,
    parents: Sequence[Karyotype],
    loci: Sequence[Locus],
    stillborn: int,
) -> str:
    """Say how many were stillborn, and why that may have bent the ratio at these loci."""
    if not stillborn:
        return ""
    text = f"{stillborn:,} more {'was' if stillborn == 1 else 'were'} stillborn."
    mother, father = ({*parent.defects[0], *parent.defects[1]} for parent in parents)
    with_defects = {chromosome for chromosome, _ in mother & father}
    for locus in loci:
        if not any(len(set(parent.alleles[locus.name])) == 2 for parent in parents):
            continue
        if locus in world.harmful_loci(params):
            return f"{text} Survival here depends on {locus.name}, which can bend the ratio."
        if locus.chromosome in with_defects:
            return (
                f"{text} Both parents carry the same defect on the chromosome of {locus.name}, "
                "which can bend the ratio."
            )
    return f"{text} That does not bend this ratio."
