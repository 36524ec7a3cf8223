"""The Class tab of the results: a row for each pupil, and the chosen pupil's answers in full."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from sandbox.lessons.hand_ins import OTHER_LESSON, ClassWork

from ..common.text_table import TextTable
from ..common.widgets import column, label

MAX_WIDTH = 230  # of a column; a longer answer is cut short, and shown whole below


class ClassView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._work: ClassWork | None = None
        self.counts, self.table = label(wrap=True), TextTable("Pupils", all_text=True)
        self.table.setWordWrap(False)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.answers = QPlainTextEdit(readOnly=True)
        self.answers.setAccessibleName("Answers")
        layout = column(self.counts, self.table, self.answers, margin=4)
        layout.setStretch(1, 3)
        layout.setStretch(2, 2)
        self.setLayout(layout)
        self.table.selectionModel().currentRowChanged.connect(lambda at: self._show_pupil(at.row()))

    def show_work(self, work: ClassWork) -> None:
        self._work, rows = work, work.rows()
        counts = Counter(each.status for each in work.hand_ins).most_common()
        listed = ", ".join(f"{count:,} {status}" for status, count in counts)
        listed = listed.replace(OTHER_LESSON, f"of {OTHER_LESSON}")
        self.counts.setText(f"Hand-ins: {listed}. Only finished ones are in the other tabs.")
        cells = [[" ".join(str(value).split()) for value in row.values()] for row in rows]
        self.table.show_rows([list(rows[0]), *cells])
        for at in range(len(rows[0])):
            self.table.setColumnWidth(at, min(MAX_WIDTH, self.table.columnWidth(at)))
        self.table.selectRow(0)

    def _show_pupil(self, at: int) -> None:
        if self._work and at >= 0:
            hand_in = self._work.hand_ins[at]
            head = f"{hand_in.pupil or hand_in.file}: {hand_in.status}"
            parts = [f"{head} ({hand_in.reason})" if hand_in.reason else head]
            for number, question, answer in hand_in.answers:
                parts.append(f"{number}. {question}\n{answer or '(no answer)'}")
            self.answers.setPlainText("\n\n".join(parts))
