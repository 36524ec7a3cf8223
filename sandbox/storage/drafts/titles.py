"""Plain words for what a scenario's file calls by its internal name."""

import re
from collections.abc import Mapping, Sequence

from ...engine.origin import EditGroup
from ...engine.timed_edits import Table, timed_edit
from ...kit.edits import Release
from ...kit.metrics import Metric
from ...kit.world import AnyWorld
from ...records.tracking import ancestry_metric
from .draft import Draft

_NAME = re.compile(r"'([^']*)'|(?<![\w.])([^\W\d]\w*)")


def measures_of(draft: Draft) -> dict[str, Metric]:
    """Each metric that a draft can read, by its name. Its own tracked groups come first."""
    tracked = draft.tracked_metrics()
    shares = {ancestry_metric(name): f"{name}, share of ancestry" for name in tracked}
    own = (Metric(name, shares.get(name, name), "A tracked group.") for name in tracked)
    return {each.name: each for each in (*own, *draft.world.metrics)}


def described(world: AnyWorld, edits: Sequence[Table]) -> str:
    """Say what these edits do, with each parameter under its title."""
    timed = [timed_edit(world, edit) for edit in edits]
    first = timed[0].edits[0]
    if len(timed) == 1 and isinstance(first, Release) and first.track and not first.species:
        return f"{timed[0]}, as “{first.track}”"
    return EditGroup(0, tuple(each.edits[0] for each in timed), timed[0].name).in_words(world)


def with_titles(formula: str, measures: Mapping[str, Metric]) -> str:
    """Write a formula with each metric's title, in quotation marks, in place of its name."""

    def titled(found: re.Match[str]) -> str:
        metric = measures.get(found[1] or found[2])
        return f"'{metric.title}'" if metric and "'" not in metric.title else found[0]

    return _NAME.sub(titled, f"'{formula}'" if formula in measures else formula)


def with_names(formula: str, measures: Mapping[str, Metric]) -> str:
    """The opposite of `with_titles`. A title of one word needs no quotation marks."""
    names = {each.title.casefold(): name for name, each in reversed([*measures.items()])}
    names |= {each.title: name for name, each in measures.items()}

    def named(found: re.Match[str]) -> str:
        word = found[1] or found[2] or ""
        name = names.get(word) or names.get(word.casefold())
        return found[0] if name is None else name if name.isidentifier() else f"'{name}'"

    formula = re.sub('[‘’“”"]', "'", formula).strip()
    return names.get(formula.strip("'").casefold()) or _NAME.sub(named, formula)
