"""Changes to the text of a genome of rules, which keep its comments and its layout."""

from dataclasses import dataclass
from typing import Self

from ...kit.ecosystem.design import Remedy
from ...kit.ecosystem.rules import RuleForm
from ...kit.genome import lines_of


@dataclass(frozen=True)
class Draft:
    """A genome's text, which must have no mistake, to edit by rule. Rules count from 0.

    A rule moves with the comment at the end of its line, and with those directly above it.
    """

    form: RuleForm
    text: str

    @property
    def stated(self) -> dict[str, str]:
        """What each line of the form `name: value` gives, by its name."""
        parts = (line.partition(":") for _, line in lines_of(self.text, keep_case=True))
        return {name.strip().lower(): value.strip() for name, colon, value in parts if colon}

    def with_setting(self, name: str, value: int) -> Self:
        setting = next(each for each in self.form.settings if each.name == name)
        return self.with_line(name, setting.show(value))

    def with_line(self, name: str, value: str) -> Self:
        """Write the line `name: value`. If `value` is empty, delete it, but keep its comment."""
        lines, written = self._lines(), f"{name}: {value}" if value else ""
        settings = {at - 1: line for at, line in lines_of(self.text) if ":" in line}
        places = [at for at, line in settings.items() if line.partition(":")[0].strip() == name]
        for at in reversed(places):
            lines[at] = _rewritten(lines[at], written)
            if not value:
                lines[at : at + 1] = filter(None, [lines[at].strip()])
        if value and not places:
            lines.insert(max(settings) + 1 if settings else self._spans()[0].start, written)
        return self._of(lines)

    def with_rule(self, index: int, rule: str) -> Self:
        lines, at = self._lines(), self._spans()[index].stop - 1
        lines[at] = _rewritten(lines[at], rule)
        return self._of(lines)._indented()

    def with_new_rule(self, index: int, rule: str) -> Self:
        """Return the text with a new rule above the one at `index`."""
        lines = self._lines()
        lines.insert(self._spans()[index].start, rule)
        return self._of(lines)._indented()

    def without_rule(self, index: int) -> Self:
        """Return the text without a rule. Comments on lines of their own stay."""
        lines = self._lines()
        del lines[self._spans()[index].stop - 1]
        return self._of(lines)._indented()

    def with_rule_moved(self, index: int, to: int) -> Self:
        lines, spans = self._lines(), self._spans()
        rules = [lines[span] for span in spans]
        rules.insert(to, rules.pop(index))
        for span, rule in reversed([*zip(spans, rules, strict=True)]):
            lines[span] = rule
        return self._of(lines)._indented()

    def with_remedy(self, remedy: Remedy) -> Self:
        draft = self.with_rule_moved(*remedy.move) if remedy.move else self
        for name, value in remedy.settings.items():
            draft = draft.with_setting(name, value)
        for name, written in remedy.lines.items():
            draft = draft.with_line(name, written)
        for rule in reversed(remedy.new_rules):
            draft = draft.with_new_rule(0, rule)
        return draft

    def _lines(self) -> list[str]:
        return self.text.removeprefix("\ufeff").splitlines()

    def _of(self, lines: list[str]) -> Self:
        return type(self)(self.form, "\n".join(lines))

    def _spans(self) -> list[slice]:
        """The lines of each rule. Comments that open the text are about the whole of it."""
        lines, spans = self._lines(), []
        for stop in (number for number, line in lines_of(self.text) if ":" not in line):
            start = stop - 1
            while start and lines[start - 1].lstrip().startswith("#"):
                start -= 1
            spans.append(slice(start or stop - 1, stop))
        return spans

    def _indented(self) -> Self:
        lines, spans = self._lines(), self._spans()
        rules = [
            self.form.vocabulary.read(line) for _, line in lines_of(self.text) if ":" not in line
        ]
        for span, depth in zip(spans, self.form.depths(rules), strict=True):
            lines[span] = ["  " * depth + line.lstrip() for line in lines[span]]
        return self._of(lines)


def _rewritten(line: str, content: str) -> str:
    """The line with other content, and the same indent and comment."""
    old = line.partition("#")[0].strip()
    return line.replace(old, content, 1)
