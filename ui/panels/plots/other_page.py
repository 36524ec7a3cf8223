"""The other future's copy of a page of plots, which stands beside that page in a comparison."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QWidget

from ...common.widgets import row
from ...plots.chart import Chart
from ...plots.sides import A, B, Spine, pair_charts
from ...session.window_state import Mirror
from .page_tabs import PageTabs

# Makes the other future's copy of a page. It gives None for a page that draws both futures itself.
MakeCopy = Callable[[QWidget], QWidget | None]


class PagePair(QWidget):
    """Holds the pages and, in a comparison, the copy of the one that is showing."""

    def __init__(self, tabs: PageTabs) -> None:
        super().__init__()
        self._tabs = tabs
        self._make: MakeCopy | None = None
        self._page: QWidget | None = None
        self.copy: QWidget | None = None
        # A copy stays until the comparison ends, since its session's signals may still reach it.
        self._copies: dict[QWidget, QWidget] = {}  # by page
        self._mirrors: list[Mirror] = []
        self.spines = Spine(A), Spine(B)
        self._row = row(self.spines[A], tabs, self.spines[B], spacing=3, stretch=1)
        self.setLayout(self._row)
        self._usual_policy = tabs.sizePolicy()
        tabs.currentChanged.connect(self._show_copy)
        for spine in self.spines:
            spine.hide()

    def compare(self, make: MakeCopy | None) -> None:
        """Show copies that `make` makes, or none."""
        for copy in self._copies.values():
            pair_charts(copy, None)
            copy.hide()
            copy.deleteLater()
        self._make, self._page, self._copies, self._mirrors = make, None, {}, []
        self._show_copy()

    def keep_alike(self, names: tuple[str, str]) -> None:
        """Name the sides, and give the copy the page's choices, charts and axes."""
        for spine, name in zip(self.spines, names, strict=True):
            spine.show_name(name)
        self._show_copy()
        if self._page and self.copy:
            for mirror in self._mirrors:
                mirror.update()
            pair_charts(self._page, self.copy)
            for chart in self._page.findChildren(Chart):
                if chart.partner and chart.partner.isHidden() != chart.isHidden():
                    chart.partner.setHidden(chart.isHidden())

    def _show_copy(self) -> None:
        page, ignored = self._tabs.currentWidget(), QSizePolicy.Policy.Ignored
        if page is self._page:
            return
        if page and page not in self._copies and self._make and (made := self._make(page)):
            self._copies[page] = made
            made.setSizePolicy(ignored, ignored)
            self._row.addWidget(made, 1)
            if hasattr(page, "saved") and hasattr(made, "saved"):
                self._mirrors += map(Mirror, page.saved(), made.saved())
        self._page, self.copy = page, self._copies.get(page)
        for copy in self._copies.values():
            copy.setVisible(copy is self.copy)
        for spine in self.spines:
            spine.setVisible(self.copy is not None)
        policy = QSizePolicy(self._usual_policy)
        if self.copy:
            policy.setHorizontalPolicy(ignored)  # so that the two are equally wide
        self._tabs.setSizePolicy(policy)
