"""How a world whose creatures follow rules helps people to design one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Generic, NamedTuple

from ..edits import Place
from ..world import P, S
from .rules import NEGATED, Gene, Rule, RuleForm, RuleGenome

ALWAYS, NEVER = 0, NEGATED  # the codes of these two conditions, in every world


class Tint(NamedTuple):
    """The `detail` with which a scene draws a design's portrait in its own colour."""

    hue: int


class Choice(NamedTuple):
    """A setting that is one of a few words. Its value is the word's index."""

    name: str
    words: Sequence[str]
    meaning: str


@dataclass(frozen=True)
class Remedy:
    """A change that answers a piece of advice."""

    title: str  # what it does, in a few words
    settings: Mapping[str, int] = field(default_factory=dict)
    new_rules: tuple[str, ...] = ()  # to go first
    move: tuple[int, int] | None = None  # a rule's index, and its new index
    lines: Mapping[str, str] = field(default_factory=dict)  # values as text; "" deletes a line


@dataclass(frozen=True)
class Advice:
    text: str
    remedy: Remedy | None = None
    rules: tuple[int, ...] = ()  # the indexes of the rules that it is about


@dataclass(frozen=True)
class Appraisal:
    """How a design would fare at one place."""

    cost: float  # of living, in energy a turn
    summary: str  # the cost and a few other figures, in a line
    advice: tuple[Advice, ...]  # the most serious first
    at: Place | None  # the nearest place where it can be released
    suited: Mapping[str, int]  # the best value there of each gene that depends on the place
    notes: tuple[str, ...] = ()  # sentences on what its body can do there, which warn of nothing


class HasDesigner(ABC, Generic[P, S]):
    """The Designer offers sliders, menus, advice and a test pen, besides the genome's text."""

    genome: RuleForm
    controls: Sequence[Gene | Choice]  # the settings that get a slider or a menu
    starting_points: Sequence[str]  # the names of ready-made genomes
    new_rule: str  # what a rule is when it has just been added

    def controls_in(self, params: P) -> Sequence[Gene | Choice]:
        """Return those of `controls` that are switched on in a run with these parameters."""
        return self.controls

    def words_off(self, params: P) -> Collection[str]:
        """Return the words of a rule that are switched off in a run with these parameters."""
        return ()

    def starting_points_in(self, params: P) -> Sequence[str]:
        """Return those of `starting_points` that a run with these parameters can hold."""
        return self.starting_points

    @abstractmethod
    def is_possible(self, action: int) -> bool:
        """False for an action that can never be done, such as eating a rock."""

    @abstractmethod
    def appraise(self, state: S, params: P, genome: RuleGenome, at: Place | None) -> Appraisal:
        """It is called whenever a slider moves, so it must be quick."""

    def hue_of_design(
        self, state: S, params: P, genome: RuleGenome, name: str, held: int | None
    ) -> int | None:
        """Choose the colour of the species that a design would found, in a world that names them.

        `held` is the last answer, which is kept if it will still do.
        """
        return None


def cannot_digest(food: str, share: float) -> str:
    return f"It digests {food} poorly, and gets only {share:.0%} of the energy."


def blockers(
    rules: Sequence[Rule],
    ends_turn: Callable[[int], bool],
    is_plain: Callable[[int], bool] = lambda index: True,
    random: Sequence[int] = (),
) -> dict[int, int]:
    """For each rule that can never act, the index of an earlier one that always acts in its place.

    `ends_turn` tests an action. `is_plain` is false for a rule that steers, or that may be passed
    over. The `random` conditions are drawn anew for each rule.
    """
    found: dict[int, int] = {}
    decided: dict[
        int, int
    ] = {}  # by condition, the first rule that ends the turn whenever it holds
    tried: dict[Rule, int] = {}
    for index, (condition, action) in enumerate(rules):
        earlier = [decided.get(ALWAYS)]
        if is_plain(index):
            earlier += [
                decided.get(condition),
                tried.get((ALWAYS, action)),
                tried.get(rules[index]),
            ]
        if (first := min((each for each in earlier if each is not None), default=None)) is not None:
            found[index] = first
        elif is_plain(index) and condition != NEVER and condition & ~NEGATED not in random:
            tried[condition, action] = index
            if ends_turn(action):
                decided[ALWAYS if condition ^ NEGATED in decided else condition] = index
    return found


def advice_on_order(
    rules: Sequence[Rule], blocked: Mapping[int, int], how_often: str = "never"
) -> Iterator[Advice]:
    """A sentence for the rules that each of `blockers` stands in the way of."""
    for blocker, group in groupby(sorted(blocked, key=blocked.__getitem__), blocked.__getitem__):
        behind = tuple(group)
        # Between two rules with one condition, only the designer can say which should win.
        can_move = rules[blocker][0] == ALWAYS and rules[blocker] != rules[max(behind)]
        yield Advice(
            f"{_numbered(behind)} {how_often} reached, because rule {blocker + 1} acts first.",
            Remedy(f"Move rule {blocker + 1} down", move=(blocker, max(behind)))
            if can_move
            else None,
            behind,
        )


def _numbered(indexes: Sequence[int]) -> str:
    *first, last = (str(index + 1) for index in indexes)
    if not first:
        return f"Rule {last} is"
    if len(first) > 1 and indexes[-1] - indexes[0] == len(first):
        return f"Rules {first[0]} to {last} are"
    return f"Rules {', '.join(first)} and {last} are"


def advice_on_actions(
    form: RuleForm, rules: Sequence[Rule], is_possible: Callable[[int], bool]
) -> Iterator[Advice]:
    for index, (_, action) in enumerate(rules):
        if not is_possible(action):
            text = f"Rule {index + 1} never works: nothing can {form.vocabulary.actions[action]}."
            yield Advice(text, rules=(index,))
