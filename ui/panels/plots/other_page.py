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
        self._mirrors: list[Mirror] = []
        self.spines = Spine(A), Spine(B)
        self._row = row(self.spines[A], tabs, self.spines[B], spacing=3, stretch=1)
        self.setLayout(self._row)
        self._usual_policy = tabs.sizePolicy()
        tabs.currentChanged.connect(self._replace_copy)
        self._replace_copy()

    def compare(self, make: MakeCopy | None) -> None:
        """Show copies that `make` makes, or none."""
        self._make, self._page = make, None
        self._replace_copy()

    def keep_alike(self, names: tuple[str, str]) -> None:
        """Name the sides, and give the copy the page's choices, charts and axes."""
        for spine, name in zip(self.spines, names, strict=True):
            spine.show_name(name)
        self._replace_copy()
        if self._page and self.copy:
            for mirror in self._mirrors:
                mirror.update()
            pair_charts(self._page, self.copy)
            for chart in self._page.findChildren(Chart):
                if chart.partner and chart.partner.isHidden() != chart.isHidden():
                    chart.partner.setHidden(chart.isHidden())

    def _replace_copy(self) -> None:
        page, tabs = self._tabs.currentWidget(), self._tabs
        if page is self._page is not None:
            return
        if self.copy:
            pair_charts(self.copy, None)
            self.copy.hide()
            self.copy.deleteLater()
        self._page, self._mirrors = page, []
        self.copy = copy = self._make(page) if self._make and page else None
        for spine in self.spines:
            spine.setVisible(copy is not None)
        policy = QSizePolicy(self._usual_policy)
        if copy:
            ignored = QSizePolicy.Policy.Ignored
            policy.setHorizontalPolicy(ignored)  # so that the two are equally wide
            copy.setSizePolicy(ignored, ignored)
            self._row.addWidget(copy, 1)
            if hasattr(page, "saved") and hasattr(copy, "saved"):
                self._mirrors = list(map(Mirror, page.saved(), copy.saved()))
        tabs.setSizePolicy(policy)
