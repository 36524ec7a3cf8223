"""Which species lasted through an act, and what those that did not had in common."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..kit.ecosystem.capability import Descent, Ecosystem
from ..kit.edits import Count
from ..kit.world import World
from ..util.wording import listed

MOST_NAMED, MOST_ROWS, MOST_PATTERNS = 6, 60, 3
LEAST_SPECIES = 3  # that died out, for a pattern to be looked for, and in any pattern
SUGGESTIVE = 1.4  # standard errors, from which a pattern in one of `EXPECTED` is told
SHUFFLES, RARE = 1_000, 0.05  # a pattern beats chance if so few shuffles of the fates match it
PLACE, NUMBERS, WAY = "place", "numbers", "way of life"
EXPECTED = (PLACE, NUMBERS, WAY, "size")  # what anyone would ask about first
_SIDES = {"x": ("west", "east"), "y": ("north", "south")}

Mean = Annotated[float, msgspec.Meta(ge=-1e18, le=1e18)]
Row = tuple[str, str, str]


class Survey(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The living at one step."""

    step: Count
    members: list[tuple[Count, Count]]  # the number of each living species, and its count
    means: dict[str, list[Mean]]  # of each trait and coordinate, in each of those species
    ways: dict[str, list[Count]] = {}  # the species with each way of life, such as "hunters"

    @classmethod
    def of(cls, world: Ecosystem[Any, Any], state: Any, params: Any) -> "Survey":
        assert isinstance(world, World)
        columns = world.population(state, params).columns
        living, which = np.unique(columns["species"], return_inverse=True)
        numbers = {name: at for at, name in enumerate(world.species_colours(state, params))}
        counts = np.bincount(which)
        wanted = [*(each.name for each in world.traits), *(_SIDES if world.region else ())]
        measured = [name for name in wanted if len(which) and name in columns]
        means = {name: np.bincount(which, columns[name]) / counts for name in measured}
        return cls(
            state.step,
            [(numbers[name], int(n)) for name, n in zip(living.tolist(), counts, strict=True)],
            {name: it.round(3).tolist() for name, it in means.items() if np.isfinite(it).all()},
            world.ways_of_life(state),
        )

    @property
    def total(self) -> int:
        return sum(count for _, count in self.members)

    def mean(self, trait: str) -> float:
        pairs = zip(self.means[trait], self.members, strict=False)
        return sum(mean * count for mean, (_, count) in pairs) / max(self.total, 1)


class Pattern(NamedTuple):
    """Some species that had something in common before the act."""

    topic: str
    words: str  # follows their number, as in "that lived furthest north"
    inside: NDArray[np.bool_]  # for each species that is compared


class Survival:
    """The fates of the species that an act found. One survives if it or a descendant is alive."""

    def __init__(
        self, before: Survey, now: Survey, names: Sequence[str], descent: Sequence[Descent]
    ) -> None:
        self._before, self._names = before, names
        self._then = Counter({at: count for at, count in before.members if at < len(names)})
        self._now, self._daughters = Counter[int](), Counter[int]()
        for number, count in now.members:
            line: int | None = number
            while line is not None and line not in self._then:
                line = descent[line].parent if descent else None
            self._now[number if line is None else line] += count
            if line not in (None, number):
                self._daughters[line] += 1
        ranked = [number for number, _ in self._then.most_common()]
        absent = [at for at in ranked if not self._now[at]]
        self.lasted = [at for at in ranked if self._now[at]]
        self.merged = [at for at in absent if descent and descent[at].has_merged]
        self.gone = [at for at in absent if at not in self.merged]

    def account(self, traits: dict[str, str]) -> tuple[list[str], list[Row]]:
        """Give the sentences and the evidence. `traits` has the title of each trait, by name."""
        if not (self.gone and self.lasted):
            return [], []
        sentences, rows, lost = [self._who()], [], []
        for way, numbers in self._before.ways.items():
            if known := [at for at in numbers if at in (*self.lasted, *self.gone)]:
                lasted = sum(at in self.lasted for at in known)
                rows.append((f"Species of {way} that survived", "", f"{lasted} of {len(known)}"))
                lost += [way] * (not lasted and len(known) == len(numbers))
        if lost:
            sentences.append(f"Every species of {listed(lost)} was lost")
        if len(self.gone) >= LEAST_SPECIES:
            why, evidence = self._why(traits)
            sentences, rows = [*sentences, *why], [*rows, *evidence]
        return sentences, rows

    def species_rows(self) -> Iterator[Row]:
        """Give a row to each of the commonest species, with those that have done best first."""
        old, new = self._then, self._now
        ranked = sorted(old | new, key=lambda number: (-max(old[number], new[number]), number))
        for at in sorted(ranked[:MOST_ROWS], key=lambda at: (-new[at] / max(old[at], 1), -old[at])):
            heirs = f", with {self._daughters[at]:,} new species" * (at in self._daughters)
            later = "merged" if at in self.merged else f"{new[at]:,}"
            yield self._names[at] + heirs, f"{old[at]:,}", later
        if rest := ranked[MOST_ROWS:]:
            then, now = (sum(each[number] for number in rest) for each in (old, new))
            yield f"{len(rest):,} other species", f"{then:,}", f"{now:,}"

    def _who(self) -> str:
        """Name the survivors, or else the lost if only they are few."""
        text = f"Of the {len(self._then):,} species before it, "
        text += f"{len(self.merged):,} merged with others and " * bool(self.merged)
        text += f"{len(self.lasted):,} survived"
        lasted, gone = ([self._names[at] for at in each] for each in (self.lasted, self.gone))
        if len(lasted) <= MOST_NAMED:
            return f"{text}: {listed(lasted)}"
        if len(gone) <= MOST_NAMED:
            return f"{text}, but not {listed(gone)}"
        return f"{text}, among them {listed(lasted[:MOST_NAMED])}"

    def _why(self, traits: dict[str, str]) -> tuple[list[str], list[Row]]:
        """Tell of the groups that lost most species, and of whether chance could explain them."""
        compared = [*self.gone, *self.lasted]
        patterns, died = list(self._patterns(compared, traits)), np.isin(compared, self.gone)
        nothing = ["Nothing that was measured set the survivors apart, so it may have been chance"]
        if not patterns:
            return nothing, []
        # The same search is made with the fates dealt at random, since it tries so many groups.
        fates = np.random.default_rng(0).permuted(np.tile(died, (SHUFFLES, 1)), axis=1)
        inside = np.array([each.inside for each in patterns])
        scores, by_luck = _excess(died[None], inside)[0], _excess(fates, inside).max(axis=1)
        best: dict[str, int] = {}
        for at in np.argsort(-scores, kind="stable").tolist():
            best.setdefault(patterns[at].topic, at)
        clear = [at for at in best.values() if np.mean(by_luck >= scores[at]) < RARE]
        hints = [at for topic, at in best.items() if topic in EXPECTED and scores[at] >= SUGGESTIVE]
        rows, groups = [], {}
        for at in dict.fromkeys([*clear, *hints]):
            words, dead, size = patterns[at].words, died[inside[at]].sum(), inside[at].sum()
            groups[at] = f"{'all' if dead == size else f'{dead} of the'} {size} {words}"
            rows.append((f"Survivors among those {words}", "", f"{size - dead} of {size}"))
        if not groups:
            return nothing, []
        told = listed([groups[at] for at in (clear or hints)[:MOST_PATTERNS]])
        doubt = f"Among only {len(compared):,} species, chance alone could give such patterns"
        chance = "Chance alone is unlikely to explain that" if clear else doubt
        return [f"The lost include {told}", chance], rows

    def _patterns(self, compared: list[int], traits: dict[str, str]) -> Iterator[Pattern]:
        """List each way of life, and the species above and below each value of each measure."""
        before = self._before
        order = [[number for number, _ in before.members].index(at) for at in compared]
        measures = {NUMBERS: [float(count) for _, count in before.members], **before.means}
        found = [
            Pattern(WAY, f"that were {way}", np.isin(compared, numbers))
            for way, numbers in before.ways.items()
        ]
        for name, means in measures.items():
            if len(means) != len(before.members):
                continue
            values, topic = np.rint(means)[order], PLACE if name in _SIDES else name
            for level in np.unique(values).tolist():
                if name in _SIDES:
                    low, high = (f"that lived furthest {side}" for side in _SIDES[name])
                elif name == NUMBERS:
                    low, high = (f"with {level:,.0f} members or {it}" for it in ("fewer", "more"))
                else:
                    mean = f"with mean {traits.get(name, name)} of {level:,.0f}"
                    low, high = f"{mean} or less", f"{mean} or more"
                found += Pattern(topic, low, values <= level), Pattern(topic, high, values >= level)
        return (each for each in found if LEAST_SPECIES <= each.inside.sum() < len(compared))


def _excess(fates: NDArray[np.bool_], groups: NDArray[np.bool_]) -> NDArray[np.float64]:
    """For each row of fates and each group, give its dead beyond its share, in standard errors."""
    total, dead, sizes = fates.shape[1], int(fates[0].sum()), groups.sum(axis=1)
    inside = fates.astype(np.float64) @ groups.T.astype(np.float64)  # whole numbers, so exact
    variance = sizes * (total - sizes) * dead * (total - dead) / (total - 1)
    return np.asarray((total * inside - sizes * dead) / np.sqrt(variance))
