"""The tabs of the Plots dock: a few main pages, and the rest in a menu."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QCheckBox, QMenu, QTabBar, QTabWidget, QToolButton, QWidget

from ...common.focus import let_tab_pass
from ...common.widgets import STRETCH, holding, row, tip
from .population import PAGE as POPULATION

DIETS = "Diets"
MAIN_PAGES = (POPULATION, "Tree of life", "Traits", "Food web", "Story", "My creatures")
LEAST_TABS = 4  # a world with fewer main pages fills up with its first pages


class PageTabs(QTabWidget):
    """The pages of the Plots dock. A page that is not `isTabVisible` is not offered at all.

    Its own tab bar is hidden. Put `header` above it, which also has a tab for a page from More
    while that page is showing. Diets has no tab of its own: a switch on Population turns to it.
    """

    def __init__(self) -> None:
        super().__init__(documentMode=True)
        self.setAccessibleName("Plots")
        self.tabBar().hide()
        self.tabBar().setAccessibleName("All pages of plots")
        let_tab_pass(self)
        self.bar = QTabBar(documentMode=True, expanding=False, drawBase=False)
        self.bar.setAccessibleName("Pages of plots")
        self.more = QToolButton(autoRaise=True)
        self.more.setText("More")
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setMenu(QMenu(self.more))
        self.by_diet = QCheckBox("By diet")
        self.by_diet.setToolTip(tip("Count each diet and way of life, in place of each species"))
        self.by_diet.clicked.connect(self._show_diets)
        self._row = row(self.bar, self.more, STRETCH, self.by_diet, spacing=2)
        self.header = holding(self._row)
        self._own_pages: list[str] = []  # a lesson's, which take the place of the main pages
        self._tabbed: list[int] = []  # the page of each tab of `bar`
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.arrange)
        self.currentChanged.connect(self.arrange)
        self.bar.currentChanged.connect(lambda tab: self.setCurrentIndex(self._tabbed[tab]))
        self.more.menu().aboutToShow.connect(self._fill_menu)

    def add_button(self, button: QWidget, before: QWidget | None = None) -> None:
        self._row.insertWidget(self._row.indexOf(before) if before else -1, button)

    def keep_to(self, titles: list[str]) -> None:
        """Give tabs only to these pages, and put the rest under More. With none, it is as usual."""
        self._own_pages = titles
        self._soon.start()

    def setTabVisible(self, index: int, visible: bool) -> None:
        super().setTabVisible(index, visible)
        self._soon.start()

    def tabInserted(self, index: int) -> None:
        self._soon.start()

    def tabRemoved(self, index: int) -> None:
        self._soon.start()

    def arrange(self) -> None:
        current, main, pair = self.currentIndex(), self._main(), self._paired()
        self.by_diet.setVisible(current in pair)
        self.by_diet.setChecked(current in pair[1:])
        current = pair[0] if current in pair else current
        self._tabbed = main + [current] * (current >= 0 and current not in main)
        with QSignalBlocker(self.bar):
            while self.bar.count() > len(self._tabbed):
                self.bar.removeTab(self.bar.count() - 1)
            for tab, index in enumerate(self._tabbed):
                if tab == self.bar.count():
                    self.bar.addTab("")
                self.bar.setTabText(tab, self.tabText(index))
                if index == current:
                    self.bar.setCurrentIndex(tab)
        self.more.setVisible(len(main) < len(self._offered()))

    def _show_diets(self, shown: bool) -> None:
        self.setCurrentIndex(self._paired()[shown])

    def _paired(self) -> tuple[int, ...]:
        """Return the pages Population and Diets, or nothing unless there are both."""
        pages = {self.tabText(index): index for index in reversed(range(self.count()))}
        return (pages[POPULATION], pages[DIETS]) if {POPULATION, DIETS} <= pages.keys() else ()

    def _offered(self) -> list[int]:
        folded = self._paired()[1:]
        return [at for at in range(self.count()) if self.isTabVisible(at) and at not in folded]

    def _main(self) -> list[int]:
        """The pages that get a tab. The first always does, since a scenario puts its own there."""
        offered = self._offered()
        if own := [index for index in offered if self.tabText(index) in self._own_pages]:
            return own
        named = [index for title in MAIN_PAGES for index in offered if self.tabText(index) == title]
        main = list(dict.fromkeys([*offered[:1], *named]))
        rest = [index for index in offered if index not in main]
        return main[:1] + rest[: max(0, LEAST_TABS - len(main))] + main[1:]

    def _fill_menu(self) -> None:
        menu, main = self.more.menu(), self._main()
        menu.clear()
        for index in self._offered():
            if index not in main and (page := self.widget(index)):
                menu.addAction(self.tabText(index), partial(self.setCurrentWidget, page))
