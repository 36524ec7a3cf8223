"""The Compare Genomes dialog: two genomes side by side, as a diff."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from sandbox.analysis.descent.parts import parts_in
from sandbox.analysis.genomes.genome_diff import Sides, paired, side_by_side, summary
from sandbox.analysis.genomes.named_genome import NamedGenome

from ...common.widgets import column, label, row, tip
from ..context import PanelContext
from ..widgets import GenomeChooser, Index, ToolWindow, line, table
from .diff_lines import paint_line

MAX_ROWS = 5_000
NOT_COMPARED = " Sex, markers, defects and neutral DNA are not compared."


class Compare(ToolWindow):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Compare Genomes")
        self.old = GenomeChooser(context, "First genome")
        self.new = GenomeChooser(context, "Second genome")
        self.rows = table("Differences", "First", "Second")
        self.rows.setHeaderHidden(True)
        self.rows.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.rows.setSelectionMode(self.rows.SelectionMode.NoSelection)
        self._lines = _LineDelegate(self)
        self.rows.setItemDelegate(self._lines)
        self.summary, self.brief = (
            label(role="muted", wrap=True),
            QCheckBox("Only the &differences"),
        )
        under = row(self.summary, self.brief)
        under.setStretch(0, 1)
        self.setLayout(column(row(self.old, self.new), self.rows, under, margin=10))
        self.resize(680, 420)
        for signal in (self.old.chosen, self.new.chosen, self.brief.clicked):
            signal.connect(self._compare)
        context.comparing.connect(self.begin)

    def begin(self, old: NamedGenome | None = None, new: NamedGenome | None = None) -> None:
        """Open the dialog on two genomes: by default, the selected individual and its parent."""

        def offer(named_genomes: list[NamedGenome]) -> None:
            self.old.offer(named_genomes, first=1)
            self.new.offer(named_genomes)
            if old and new:
                self.old.choose(old)
                self.new.choose(new)
            self._compare()
            self.show_window()

        self.context.gather(offer)

    def _compare(self) -> None:
        form, old, new = self.session.world.genome, self.old.named_genome, self.new.named_genome
        self.rows.clear()
        if not (old and new):
            self.summary.setText("Drag an individual from the world onto each box above.")
            return
        parts = parts_in(self.session.world, self.session.frame.params)
        pairs = paired(parts(form.parse(old.genome)), parts(form.parse(new.genome)))
        shown = side_by_side(pairs, every=not self.brief.isChecked())
        more = f" The first {MAX_ROWS:,} are shown." if len(shown) > MAX_ROWS else ""
        self.summary.setText(summary(pairs) + more + NOT_COMPARED * bool(parts.loci))
        self._lines.rows = shown[:MAX_ROWS]
        items = [line(*(str(each or "") for each in both)) for both in self._lines.rows]
        for item in items:
            for side in (0, 1):
                item.setToolTip(side, tip(item.text(side)))
        self.rows.addTopLevelItems(items)


class _LineDelegate(QStyledItemDelegate):
    rows: list[Sides]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if shown := self.rows[index.row()][index.column()]:
            paint_line(painter, QRectF(option.rect).adjusted(2, 1, -2, 0), shown)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + 6)
