"""Crosses of a lesson's mystery trait, and tests of the patterns that might explain them.

A pattern gives the trait to one of the world's own loci, whose dominance and meiosis do the rest.
Nothing that a `Litter` holds says which locus that was.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...engine.lesson import Handout
from ...engine.lesson_crosses import Mystery, MysteryCross, Pattern, Specimen, seed_for
from ...kit.ecosystem.genetics import ABSENT, FEMALE, MALE, HasGenetics, Karyotype, Locus
from ...kit.ecosystem.rules import RuleForm
from ...kit.params import override
from ...kit.world import AnyWorld
from .alleles import with_alleles, with_sex
from .draft import Draft
from .notation import Notation
from .punnett import Square, punnett_square, with_sex_named
from .tally import Tally

# A parent comes from one of four stocks. Each is given by the lines of its own mother and father:
# the two pure lines, and then the young of the two crosses between them.
STOCKS = ((0, 0), (1, 1), (0, 1), (1, 0))
SEXES = (FEMALE, MALE)


class Seen(NamedTuple):
    """All that can be seen of one creature."""

    form: str
    sex: str

    def __str__(self) -> str:
        return with_sex_named(self.form, self.sex)


Litter = Sequence[Seen]


class Trial(NamedTuple):
    """A litter, set against what one pattern expects of its cross."""

    square: Square
    tally: Tally

    @property
    def impossible(self) -> dict[str, int]:
        """The kinds of young that were born, though the pattern allows none."""
        observed = self.tally.observed.items()
        return {kind: count for kind, count in observed if kind not in self.tally.chances}

    @property
    def has_ratio(self) -> bool:
        """Whether a sex should have several forms. If not, only the sex ratio is left to chance."""
        return len(self.tally.chances) > len(SEXES)

    @property
    def figures(self) -> str:
        return self.tally.figures if self.has_ratio and not self.impossible else ""

    @property
    def verdict(self) -> str:
        if found := self.impossible:
            kinds = " or ".join(f"{kind}s" for kind in found)
            return f"This cross rules the pattern out: it allows no {kinds}."
        if not self.has_ratio:
            return "Every young is as this pattern expects. Other patterns may expect the same."
        return self.tally.verdict


@dataclass(frozen=True)
class Puzzle:
    """A mystery as one pupil has it. The run's parameters must give it two sexes."""

    world: AnyWorld
    params: Any
    mystery: Mystery
    seed: int

    @classmethod
    def of(cls, world: AnyWorld, handout: Handout, seed: int) -> "Puzzle":
        """Use the lesson's own parameters, so that nothing done to a run changes the young."""
        assert handout.lesson.mystery
        params = override(world.params(), handout.params | {"mutation": False})
        return cls(world, params, handout.lesson.mystery, seed)

    @property
    def stock_names(self) -> list[str]:
        lines = self.mystery.forms[0].name, self.mystery.forms[-1].name
        return [
            f"The {lines[mother]} line"
            if mother == father
            else f"F1 of {lines[mother]} ♀ × {lines[father]} ♂"
            for mother, father in STOCKS
        ]

    def form_of(self, stock: int, sex: str) -> str:
        """Say what a parent from that stock looks like."""
        pattern = self.mystery.pattern_of(self.seed)
        locus = self._disguised(pattern)
        return locus.phenotype(locus.genotype(self._alleles(pattern, stock, sex)))

    def picture_genome(self, seen: Seen) -> str:
        """Return a genome that looks like that. It is the same whatever the pattern."""
        form = next(each for each in self.mystery.forms if each.name == seen.form)
        return self._draft(form, seen.sex).text

    def breed(self, cross: MysteryCross, number: int) -> Litter:
        """Breed the pupil's cross of that number, with the world's own heredity."""
        pattern = self.mystery.pattern_of(self.seed)
        mother, father = (self._genome(pattern, *each) for each in _parents_of(cross))
        seed = seed_for(self.seed, "mystery cross", number)
        young = self._genetics.cross(self.params, mother, father, cross.young, seed).young.columns
        shown = replace(self._disguised(pattern), letters=self._locus(pattern).letters)
        kinds = zip(young[pattern.locus].tolist(), young["sex"].tolist(), strict=True)
        return [Seen(shown.phenotype(genotype), sex) for genotype, sex in kinds]

    def counts_of(self, litter: Litter) -> list[str]:
        """Describe the daughters and then the sons, as in "52 dark, 44 pale"."""
        born, forms = Counter(litter), [form.name for form in self.mystery.forms]
        by_sex = ([Seen(form, sex) for form in forms] for sex in SEXES)
        return [
            ", ".join(f"{born[kind]:,} {kind.form}" for kind in kinds if born[kind]) or "none"
            for kinds in by_sex
        ]

    def trial(self, pattern: Pattern, cross: MysteryCross, litter: Litter) -> Trial:
        """Test any pattern against a litter. Daughters and sons are always counted apart."""
        locus = self._disguised(pattern)
        parents = [
            Karyotype({locus.name: self._alleles(pattern, stock, sex)}, ((), ()), sex)
            for stock, sex in _parents_of(cross)
        ]
        symbols = {locus.name: "C"} if locus.recessive is None else {}
        square = punnett_square(self._genetics, parents, [locus])
        square = replace(square, notation=Notation(symbols, has_sexes=True))
        chances = square.chances(square.phenotype)
        if not square.shows_sex:
            halves = ((Seen(form, sex), chances[form] / 2) for sex in SEXES for form in chances)
            chances = {str(kind): chance for kind, chance in halves}
        return Trial(square, Tally(chances, Counter(map(str, litter))))

    @property
    def _genetics(self) -> HasGenetics[Any]:
        assert isinstance(self.world, HasGenetics)
        return self.world

    def _locus(self, pattern: Pattern) -> Locus:
        return next(each for each in self._genetics.loci if each.name == pattern.locus)

    def _disguised(self, pattern: Pattern) -> Locus:
        """Return the pattern's locus, with the mystery's forms and a textbook's letters."""
        locus, forms = self._locus(pattern), [form.name for form in self.mystery.forms]
        first, *_, last = forms[::-1] if pattern.swapped else forms
        between, letters = {1: (first, "Aa"), 0: (last, "aA"), None: (forms[1], "12")}[
            locus.recessive
        ]
        return replace(locus, letters=letters, phenotypes=(first, between, last))

    def _alleles(self, pattern: Pattern, stock: int, sex: str) -> tuple[int, int]:
        mothers, fathers = (line ^ pattern.swapped for line in STOCKS[stock])
        return mothers, ABSENT if sex == MALE and self._locus(pattern).is_sex_linked else fathers

    def _genome(self, pattern: Pattern, stock: int, sex: str) -> str:
        draft, alleles = self._draft(self.mystery.forms[0], sex), self._alleles(pattern, stock, sex)
        return with_alleles(draft, self._genetics, self._locus(pattern), alleles).text

    def _draft(self, form: Specimen, sex: str) -> Draft:
        assert isinstance(self.world.genome, RuleForm)
        return with_sex(Draft(self.world.genome, form.genome), self._genetics, sex)


def stocks_at_hand(crosses: Sequence[MysteryCross]) -> list[int]:
    """List the stocks that can give a parent: the pure lines, and each F1 that has been bred."""
    made = {(cross.mother, cross.father) for cross in crosses}
    return [at for at, lines in enumerate(STOCKS) if lines[0] == lines[1] or lines in made]


def _parents_of(cross: MysteryCross) -> list[tuple[int, str]]:
    return [(cross.mother, FEMALE), (cross.father, MALE)]
