"""Fields that the lab's dialogs share."""

from PySide6.QtWidgets import QSpinBox

LARGEST = 2**31 - 1  # that a spin box can hold


def spinner(low: int, high: int, value: int, name: str = "") -> QSpinBox:
    made = QSpinBox()
    made.setRange(min(low, LARGEST), min(high, LARGEST))
    made.setValue(min(value, LARGEST))
    made.setGroupSeparatorShown(True)
    made.setAccessibleName(name)
    return made
