"""A form of parameters, made from their declarations."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QSizePolicy, QToolButton, QWidget

from sandbox.kit.params import MAIN_GROUP, Parameter, Value, format_value

from . import theme
from .number_box import NumberBox
from .widgets import (
    STRETCH,
    action,
    column,
    flat_button,
    holding,
    label,
    literal,
    row,
    set_role,
    tip,
    tool_button,
)

FIELD_WIDTH, MAX_CHOICE_WIDTH = 84, 124


class ParamsForm(QWidget):
    """A field for each parameter. It only requests changes, and `show_values` displays them."""

    asked = Signal(str, object)  # a name and a value
    refused = Signal(str)  # why a typed number cannot be read

    def __init__(self, parameters: Iterable[Parameter]) -> None:
        super().__init__()
        self._rows: dict[str, _Row] = {}
        groups: dict[str, list[Parameter]] = {MAIN_GROUP: []}
        for parameter in parameters:
            groups.setdefault(parameter.group, []).append(parameter)
        self._group_buttons: dict[QToolButton, tuple[str, list[Parameter]]] = {}
        layout = column(margin=6, spacing=2)
        for title, members in groups.items():
            grid = QGridLayout()
            grid.setContentsMargins(2, 0, 0, 4)
            grid.setSpacing(2)
            grid.setColumnStretch(0, 1)
            for parameter in members:
                self._rows[parameter.name] = _Row(parameter, grid, self)
            group = holding(grid)
            if title != MAIN_GROUP:
                layout.addWidget(toggle := _group_button(title, group))
                self._group_buttons[toggle] = title, members
            layout.addWidget(group)
        self.setLayout(column(layout, STRETCH))

    def lock(self, is_locked: Callable[[str], bool]) -> None:
        for name, each in self._rows.items():
            each.set_enabled(not is_locked(name))

    def show_values(self, values: Mapping[str, Value]) -> None:
        for name, each in self._rows.items():
            each.show_value(values[name])
        for toggle, (title, members) in self._group_buttons.items():
            changed = sum(values[each.name] != each.default for each in members)
            toggle.setText(literal(title) + (f" · {changed} changed" if changed else ""))


def _group_button(title: str, group: QWidget) -> QToolButton:
    toggle = flat_button(literal(title), theme.icon("chevron-right"))
    # A long title is cut short, and does not push the fields out of sight.
    toggle.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    group.hide()

    def show_or_hide() -> None:
        group.setVisible(group.isHidden())
        toggle.setIcon(theme.icon("chevron-right" if group.isHidden() else "chevron-down"))

    toggle.clicked.connect(show_or_hide)
    return toggle


class _Row:
    def __init__(self, parameter: Parameter, grid: QGridLayout, form: ParamsForm) -> None:
        def ask(value: object) -> None:
            if isinstance(self._field, NumberBox):
                self.show_value(self._value)  # in case the world refuses the change
            form.asked.emit(parameter.name, value)

        self._parameter, self._value = parameter, parameter.default
        self._title = label(parameter.title, wrap=True)
        self._field: QCheckBox | QComboBox | NumberBox
        if parameter.kind is bool:
            self._field = QCheckBox()
            self._field.clicked.connect(ask)
        elif parameter.choices:
            self._field = Choice()
            self._field.addItems(parameter.choices)
            self._field.textActivated.connect(ask)
        else:
            self._field = NumberBox(parameter)
            self._field.setKeyboardTracking(False)
            self._field.valueChanged.connect(ask)
            self._field.refused.connect(form.refused)
        self._field.setObjectName(parameter.name)
        self._field.setAccessibleName(parameter.title)
        self._field.setFixedWidth(theme.scaled(FIELD_WIDTH))
        default = format_value(parameter.default)
        restart = " It needs a restart." if parameter.restart else ""
        facts = f"{parameter.name}: {parameter.allowed}; by default {default}."
        for widget in (self._title, self._field):
            widget.setToolTip(tip(f"{parameter.help}{restart}\n{facts}"))
        text = f"Reset {parameter.title} to {default}"
        self._reset = tool_button(
            action(self._field, literal(text), lambda: ask(parameter.default), icon="restore")
        )
        self._reset.setFixedSize(20, 22)
        policy = self._reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._reset.setSizePolicy(policy)
        line = grid.rowCount()
        if parameter.choices:  # a wide choice takes room from its own title, and from no other
            wanted = self._field.sizeHint().width()
            least, most = theme.scaled(FIELD_WIDTH), theme.scaled(MAX_CHOICE_WIDTH)
            self._field.setFixedWidth(min(max(wanted, least), most))
        grid.addLayout(row(self._title, self._field, spacing=2, stretch=0), line, 0)
        grid.addWidget(self._reset, line, 1)

    def set_enabled(self, enabled: bool) -> None:
        for part in (self._title, self._field, self._reset):
            part.setEnabled(enabled)
        self._reset.setVisible(enabled and self._value != self._parameter.default)

    def show_value(self, value: Value) -> None:
        self._value, changed = value, value != self._parameter.default
        set_role(self._title, "changed" if changed else "")
        self._reset.setVisible(changed and self._field.isEnabled())
        if isinstance(self._field, QCheckBox):
            self._field.setChecked(bool(value))
        elif isinstance(self._field, QComboBox):
            self._field.setCurrentText(str(value))
        else:
            with QSignalBlocker(self._field):
                self._field.setValue(value)


class Choice(QComboBox):
    """A drop-down list for a form that scrolls."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the form

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()
