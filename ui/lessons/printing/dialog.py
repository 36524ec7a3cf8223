"""Choose what to print, see its pages, and print it or save it as a PDF."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, Qt, QTimer
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrintPreviewWidget
from PySide6.QtWidgets import QComboBox, QDialog, QGraphicsView, QWidget

from sandbox import SandboxError
from sandbox.util.files import write
from sandbox.util.text import counted

from ...common.dialogs import choose_save
from ...common.widgets import button, column, label, row, set_role
from .pages import Booklet, print_booklets
from .papers import Paper

MARGIN = 16  # mm
PDF_KINDS = {"PDF": ".pdf"}
_Country = QLocale.Country
LETTER_COUNTRIES = (_Country.UnitedStates, _Country.Canada, _Country.Mexico, _Country.Philippines)


def page_layout() -> QPageLayout:
    is_letter = QLocale.system().territory() in LETTER_COUNTRIES
    size = QPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4)
    margins, unit = QMarginsF(MARGIN, MARGIN, MARGIN, MARGIN), QPageLayout.Unit.Millimeter
    return QPageLayout(size, QPageLayout.Orientation.Portrait, margins, unit)


def save_pdf(booklets: Sequence[Booklet], title: str, path: Path) -> None:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Demiurge")
    writer.setPageLayout(page_layout())
    print_booklets(booklets, writer)
    write(path, bytes(buffer.data().data()))


class PrintDialog(QDialog):
    def __init__(self, parent: QWidget, papers: Sequence[Paper]) -> None:
        super().__init__(parent)
        self._papers = papers
        self.booklets: list[Booklet] = []
        self._unmade: Iterator[Booklet] = iter(())
        self._making = QTimer(self)  # one booklet at a time, so that the window stays alive
        self.choice, self.note = QComboBox(), label(role="muted", wrap=True)
        self.choice.addItems([paper.name for paper in papers])
        self.choice.setAccessibleName("What to print")
        self.choice.setMaximumWidth(320)
        self._shown = QPrinter()
        self._shown.setOutputFormat(QPrinter.OutputFormat.PdfFormat)
        self._shown.setPageLayout(page_layout())
        self.preview = QPrintPreviewWidget(self._shown)
        self.preview.fitToWidth()
        pages = self.preview.findChild(QGraphicsView)
        assert pages
        pages.setAccessibleName("The pages")
        pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.save = button("Save as PDF…", self.choose_file, icon="file-pdf-box")
        self.send = button("Print…", self.choose_printer, icon="printer-outline")
        close = button("Close", self.close)
        foot = row(self.choice, self.note, self.save, self.send, close, spacing=10, stretch=1)
        self.setLayout(column(self.preview, foot, margin=10, spacing=10))
        for pair in pairwise([self.choice, self.save, self.send, close, pages]):
            self.setTabOrder(*pair)
        self.choice.setFocus()
        self.setWindowTitle("Print")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(820, min(900, self.screen().availableSize().height() - 60))

        self.preview.paintRequested.connect(lambda printer: print_booklets(self.booklets, printer))
        self.choice.currentIndexChanged.connect(self._begin)
        self._making.timeout.connect(self._make_next)
        self._begin()

    @property
    def paper(self) -> Paper:
        return self._papers[self.choice.currentIndex()]

    def choose_file(self) -> None:
        if path := choose_save(self, "Save as PDF", self.paper.stem, PDF_KINDS):
            try:
                save_pdf(self.booklets, self.paper.stem.strip(), path)
            except SandboxError as error:
                self._tell(str(error), "bad")
            else:
                self._tell(f"Saved {path.name}")

    def choose_printer(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(self.paper.stem.strip())
        printer.setPageMargins(page_layout().margins(), QPageLayout.Unit.Millimeter)
        if QPrintDialog(printer, self).exec():
            wanted = range(printer.fromPage(), printer.toPage() + 1) if printer.fromPage() else None
            try:
                print_booklets(self.booklets, printer, wanted)
            except SandboxError as error:
                self._tell(str(error), "bad")
            else:
                self._tell("Sent to the printer")

    def _begin(self) -> None:
        self.booklets, self._unmade = [], iter(self.paper.booklets())
        self._set_ready(False)
        self._making.start()

    def _make_next(self) -> None:
        self._making.stop()  # so that an error is not raised again and again
        if booklet := next(self._unmade, None):
            self.booklets.append(booklet)
            self._tell(f"Made {len(self.booklets):,} so far…")
            self._making.start()
            return
        self.preview.updatePreview()
        self.preview.setCurrentPage(1)
        self._tell(counted(self.preview.pageCount(), "page"))
        self._set_ready(True)

    def _set_ready(self, is_ready: bool) -> None:
        for each in (self.save, self.send):
            each.setEnabled(is_ready)

    def _tell(self, text: str, role: str = "muted") -> None:
        self.note.setText(text)
        set_role(self.note, role)
