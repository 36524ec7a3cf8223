"""The conditions or the actions of a language of rules, arranged for a menu."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from ...kit.ecosystem.rules import RuleForm
from .completion import BLANK, blank_in, is_filler


@dataclass(frozen=True)
class Phrases:
    families: dict[str, list[str]]  # "see … left" has a phrase for each target; "hot" has itself
    meanings: dict[str, str]
    can_negate: bool

    def meaning(self, phrase: str) -> str:
        if phrase in self.meanings:
            return self.meanings[phrase]
        return f"Holds unless: {self.meanings[self.opposite(phrase)]}"

    def opposite(self, phrase: str) -> str:
        """The opposite of a condition, or "" for an action."""
        if not self.can_negate:
            return ""
        plain = phrase.removeprefix("not ")
        usual = f"not {phrase}" if plain == phrase else plain
        return {"always": "never", "never": "always"}.get(phrase, usual)


def conditions_of(form: RuleForm, off: Collection[str] = ()) -> Phrases:
    """Arrange the conditions for a menu, which leaves out the words that are `off`."""
    return _arranged(form, form.vocabulary.conditions.values(), off, can_negate=True)


def actions_of(
    form: RuleForm, is_possible: Callable[[int], bool], off: Collection[str] = ()
) -> Phrases:
    """Arrange the actions for a menu, without the words that are `off` or the impossible."""
    actions = form.vocabulary.actions
    phrases = _arranged(form, actions.values(), off, can_negate=False)
    possible = {text for code, text in actions.items() if is_possible(code)}
    for family in phrases.families.values():
        family[:] = [phrase for phrase in family if phrase in possible]
    return phrases


def _arranged(
    form: RuleForm, phrases: Iterable[str], off: Collection[str], can_negate: bool
) -> Phrases:
    known, targets = set(phrases), [word for word in form.words if is_filler(word)]
    families: dict[str, list[str]] = {}
    meanings: dict[str, str] = {}
    for word in form.words:
        family = {word.text: word.meaning}
        if blank_in(word.text):
            family = {
                word.text.replace(BLANK, each.text): (
                    f"{word.meaning} {BLANK} is “{each.text}”: {each.meaning}"
                )
                for each in targets
            }
        if family.keys() <= known:
            meanings |= family  # a genome may hold a word that is off
            if offered := [each for each in family if not {word.text, *each.split()} & {*off}]:
                families[word.text.replace(BLANK, "…")] = offered
    return Phrases(families, meanings, can_negate)
