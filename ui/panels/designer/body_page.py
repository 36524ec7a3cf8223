"""The Designer's sliders: one for each gene."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QSlider, QWidget

from sandbox.kit.ecosystem.design import Choice
from sandbox.kit.ecosystem.rules import Gene

from ...common.number_box import NumberBox
from ...common.widgets import STRETCH, clear, column, label, spin, tip


class BodyPage(QWidget):
    changed = Signal(str, int)  # a setting's name and value

    def __init__(self) -> None:
        super().__init__()
        self.sliders: dict[str, QSlider] = {}
        self.menus: dict[str, QComboBox] = {}
        self._numbers: dict[str, NumberBox] = {}
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(1)
        self._grid.setColumnStretch(1, 1)
        self.setLayout(column(self._grid, STRETCH, margin=2))

    def offer(self, controls: Sequence[Gene | Choice]) -> None:
        clear(self._grid)
        self.sliders, self.menus, self._numbers = {}, {}, {}
        for at, control in enumerate(controls):
            title = label(control.name.capitalize())
            made = self._gene(control) if isinstance(control, Gene) else [self._choice(control)]
            for place, widget in enumerate([title, *made]):
                widget.setToolTip(tip(control.meaning))
                self._grid.addWidget(widget, at, place)
            for widget in made:
                widget.setAccessibleName(title.text())
                widget.setAccessibleDescription(control.meaning)

    def show_values(self, values: Mapping[str, int]) -> None:
        numbers: list[tuple[str, QSlider | NumberBox]] = [
            *self.sliders.items(),
            *self._numbers.items(),
        ]
        for name, number in numbers:
            if number.value() != values[name]:
                with QSignalBlocker(number):
                    number.setValue(values[name])
        for name, menu in self.menus.items():
            menu.setCurrentIndex(values[name])

    def _gene(self, gene: Gene) -> list[QWidget]:
        slider = self.sliders[gene.name] = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(gene.low, gene.high)
        slider.setPageStep(max((gene.high - gene.low) // 10, 1))
        slider.setValue(gene.usual)
        number = self._numbers[gene.name] = spin(gene.name, gene.low, gene.high, gene.usual)
        number.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
        number.setAlignment(Qt.AlignmentFlag.AlignRight)
        number.setKeyboardTracking(False)
        number.setFrame(False)  # which makes every gene fit on a laptop's screen
        for control in (slider, number):
            control.valueChanged.connect(partial(self.changed.emit, gene.name))
        return [slider, number]

    def _choice(self, choice: Choice) -> QWidget:
        menu = self.menus[choice.name] = QComboBox()
        menu.addItems(choice.words)
        menu.activated.connect(partial(self.changed.emit, choice.name))
        return menu
