"""What a screen reader would be told of a window's controls, and where the Tab key goes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QMenu,
    QProgressBar,
    QScrollBar,
    QTabBar,
    QWidget,
)

MOST_STOPS = 300
CONTROLS = QAbstractButton | QAbstractSlider | QAbstractItemView | QProgressBar
# Qt describes their parts itself.
WHOLES = QComboBox | QAbstractSpinBox | QTabBar | QMenu


def unnamed(window):
    """Describe each control in a window that has no name, even if it is hidden, a line each."""
    captioned = {each.buddy() for each in window.findChildren(QLabel) if each.text()}
    found = set()
    for widget in window.findChildren(QWidget):
        takes_focus = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if not (takes_focus or isinstance(widget, CONTROLS)) or _is_qts_own(widget):
            continue
        text = widget.text() if isinstance(widget, QAbstractButton) else ""
        has_words = any(map(str.isalpha, text))
        # A button whose words depend on the run has none until it is shown.
        is_waiting = isinstance(widget, QAbstractButton) and widget.icon().isNull()
        if is_waiting and not widget.isVisible():
            continue
        if not (widget.accessibleName() or widget in captioned or has_words):
            found.add(" in ".join(type(each).__name__ for each in _ancestry(widget)[:5]))
    return "\n".join(sorted(found))


def tab_to(keys, is_wanted):
    return next(each for _ in range(MOST_STOPS) if is_wanted(each := keys(Qt.Key.Key_Tab)))


def round_of_tabs(keys):
    """Press Tab until the focus is back where it was, and return what it visited."""
    first, stops = QApplication.focusWidget(), []
    while (focused := keys(Qt.Key.Key_Tab)) is not first:
        assert len(stops) < MOST_STOPS, "the focus is trapped"
        stops.append(focused)
    return stops


def _is_qts_own(widget):
    is_part = any(isinstance(each, WHOLES) for each in _ancestry(widget)[1:])
    is_named = widget.objectName().startswith(("qt_", "Scroll"))
    is_corner = widget.metaObject().className() == "QTableCornerButton"
    return is_part or is_named or is_corner or isinstance(widget, QScrollBar | QHeaderView | QLabel)


def _ancestry(widget):
    return [widget, *_ancestry(widget.parentWidget())] if widget else []
