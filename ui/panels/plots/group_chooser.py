"""The buttons and menus with which the Traits and Genetics pages choose a group."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QInputDialog, QMenu, QToolButton, QWidget

from sandbox.kit.traits import Columns
from sandbox.records.groups import Group, Region, Species, Tracked, read_group, region_of
from sandbox.records.loci import SEXES

from ...common.widgets import literal, row, tip
from ...session.session import Session

MAX_CHOICES = 12  # of each kind in a menu; the rest are one level down
MAX_LISTED = 100  # of each kind in all, since a planet has over a thousand islands
MAX_TITLE = 24
NARROW = 720  # px; a page is as narrow as this when it stands beside that of another future

Choose = Callable[[Group], object]


def chip(text: str, help: str, do: Callable[[], object] | None = None) -> QToolButton:
    """Make a small flat button. Without `do`, it opens a menu."""
    button = QToolButton(autoRaise=True)
    button.setCheckable(True)
    button.setText(literal(text))
    button.setToolTip(tip(help))
    button.setAccessibleDescription(help)
    button.setStyleSheet("QToolButton { padding: 1px 2px } ::menu-indicator { image: none }")
    if do:
        button.clicked.connect(lambda: do())
    else:
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setMenu(QMenu(button))
    return button


def short(title: str) -> str:
    return literal(title if len(title) <= MAX_TITLE else f"{title[: MAX_TITLE - 1]}…")


class GroupChooser(QWidget):
    """Shows and sets the selected group: everyone, half of the map, or one from a menu."""

    def __init__(self, session: Session, example: Callable[[], str]) -> None:
        """`example` gives a test, such as "speed > 120", to offer to a user who will type one."""
        super().__init__()
        self._session, self._example = session, example
        self._living: Columns = {}
        self.halves: Sequence[Group] = ()
        self.buttons = {
            "All": chip("All", "Everyone", partial(session.selection.select_group, None))
        }
        for at, title in enumerate(("North", "South")):
            help = f"Those in the {title.lower()} half of the map"
            self.buttons[title] = chip(title, help, partial(self._choose_half, at))
        self.regions = chip("", "Those who live on one piece of land, or in the sea")
        self.others = chip("Group ▾", "A species, a tracked group, or those with some gene")
        self.regions.hide()
        for button, fill in ((self.regions, self.add_regions), (self.others, self.add_others)):
            button.menu().aboutToShow.connect(partial(self._refill, button.menu(), fill))
        self.setLayout(row(*self.buttons.values(), self.regions, self.others, spacing=0))

    def show_group(self, group: Group | None, halves: Sequence[Group], living: Columns) -> None:
        """Mark the selected group. The menus will offer the groups that `living` has."""
        self.halves, self._living = halves, living
        for button, each in zip(self.buttons.values(), (None, *halves), strict=True):
            button.setChecked(each == group)
        region, is_region = region_of(self._session.world), isinstance(group, Region)
        self.regions.setVisible(bool(region))
        for button, title, is_chosen in (
            (self.regions, region.capitalize(), is_region),
            (self.others, "Group", not is_region and group not in (None, *halves)),
        ):
            button.setChecked(is_chosen)
            button.setText(f"{short(group.title) if group and is_chosen else title} ▾")

    def drop_half(self) -> None:
        """Unselect a half of the map, for when no page with a button for it is showing."""
        if self._session.selection.group in self.halves:
            self._session.selection.select_group(None)

    def add_regions(self, menu: QMenu, choose: Choose) -> None:
        self._add_commonest(menu, choose, region_of(self._session.world), Region)

    def add_others(self, menu: QMenu, choose: Choose) -> None:
        self._add_commonest(menu, choose, "species", Species)
        sexes = [each for each in SEXES if each.value in self._living.get(each.column, ())]
        for groups in (sexes, map(Tracked, self._session.frame.tracked)):
            menu.addSeparator()
            for group in groups:
                menu.addAction(literal(group.title), partial(choose, group))
        menu.addSeparator()
        menu.addAction("Gene or Genotype…", partial(self._ask_test, choose))

    def _refill(self, menu: QMenu, fill: Callable[[QMenu, Choose], None]) -> None:
        empty(menu)
        fill(menu, self._session.selection.select_group)

    def _add_commonest(
        self, menu: QMenu, choose: Choose, column: str, kind: Callable[[str], Group]
    ) -> None:
        names, counts = np.unique(self._living.get(column, []), return_counts=True)
        for place, at in enumerate(np.argsort(-counts, kind="stable")[:MAX_LISTED]):
            if place == MAX_CHOICES:
                menu = menu.addMenu("Smaller")
            group = kind(str(names[at]))
            menu.addAction(f"{literal(group.title)}\t{counts[at]:,}", partial(choose, group))

    def _choose_half(self, at: int) -> None:
        self._session.selection.select_group(self.halves[at] if self.halves else None)

    def _ask_test(self, choose: Choose) -> None:
        text, ok = QInputDialog.getText(self, "Select a Group", "Those with", text=self._example())
        if ok:
            self._session.ask(lambda timeline: read_group(text, timeline.simulation), choose)


def empty(menu: QMenu) -> None:
    """Clear a menu. Qt would keep its submenus for as long as the menu lives."""
    for submenu in menu.findChildren(QMenu):
        submenu.deleteLater()
    menu.clear()
