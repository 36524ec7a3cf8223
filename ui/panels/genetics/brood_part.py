"""The lower part of the Cross window: the young, and what can be done with them."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sandbox.analysis.genomes.appraising import appraise
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.kit.ecosystem.genetics import FEMALE, MALE
from sandbox.kit.edits import Place, Release
from sandbox.util.text import counted

from ...common.keys import with_local_keys
from ...common.widgets import STRETCH, button, column, label, row
from ..context import PanelContext
from .brood_list import BroodList, Young
from .parent_card import ROLES

INTERCROSS = "&Cross These Two"
SPREAD = 14  # px; the young are released this near to a place that is known to be land


class BroodPart(QWidget):
    parent_chosen = Signal(int, NamedGenome)  # MOTHER or FATHER, and the young to take that role
    pair_chosen = Signal(NamedGenome, NamedGenome)

    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context = context
        self.list, self.caption = BroodList(context), label(role="muted")
        self.caption.setMinimumWidth(1)
        self.as_parent = [
            button(
                f"Use as {role[0]}&{role[1:]}",  # Alt+F is for the File menu
                partial(self._use_as, side),
                help="Put the selected young in that parent's place, as for a backcross",
            )
            for side, role in enumerate(ROLES)
        ]
        self.intercross = button(
            INTERCROSS,
            lambda: self.pair_chosen.emit(self._selected[0], self._selected[-1]),
            help="Cross the two selected young, or a selected hermaphrodite with itself",
        )
        self.release = button(
            "&Release", self._release, help="Put the selected young in the middle of the view"
        )
        self.keep = button(
            "&Keep…",
            lambda: context.keeping.emit(self._selected[0]),
            help="Keep the selected young in the Library",
        )
        hint = label(with_local_keys("For an F2, Ctrl+click two young."), "muted")
        uses = row(*self.as_parent, self.intercross, hint, STRETCH, self.release, self.keep)
        self.setLayout(column(self.caption, self.list, uses, spacing=4))
        self.list.selectionModel().selectionChanged.connect(self._enable_buttons)

    def show_young(self, young: Sequence[Young], caption: str) -> None:
        self.caption.setText(caption)
        self.list.show_young(young)
        self._enable_buttons()

    @property
    def _selected(self) -> list[NamedGenome]:
        return [each.genome for each in self.list.selected]

    def _enable_buttons(self) -> None:
        sexes = [each.sex for each in self.list.selected]
        for use, sex in zip(self.as_parent, (FEMALE, MALE), strict=True):
            use.setEnabled(sexes in ([""], [sex]))
        can_self = sexes == [""]
        self.intercross.setText("&Self-fertilise" if can_self else INTERCROSS)
        self.intercross.setEnabled(can_self or len(sexes) == 2)
        self.release.setEnabled(bool(sexes))
        self.keep.setEnabled(len(sexes) == 1)

    def _use_as(self, side: int) -> None:
        self.parent_chosen.emit(side, self._selected[0])

    def _release(self) -> None:
        session, middle = self._context.session, self._context.middle()
        genomes = [each.genome for each in self._selected]

        def released(ids: list[int]) -> None:
            session.show_status(f"Released {counted(len(ids), 'creature')}.")
            self._context.show_individual(ids[0])

        def release(land: Place | None) -> None:
            edits = [
                Release(genome, 1, land and _near(land, number, len(genomes)))
                for number, genome in enumerate(genomes)
            ]
            session.edit(*edits, then=released)

        session.ask(lambda run: appraise(run.simulation, genomes[0], middle).at, release)


def _near(middle: Place, number: int, count: int) -> Place:
    """Return one of `count` places that fill a small disc evenly, as a sunflower's seeds do."""
    out, angle = SPREAD * math.sqrt(number / count), 2.4 * number
    return round(middle[0] + out * math.cos(angle)), round(middle[1] + out * math.sin(angle))
