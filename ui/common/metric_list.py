"""A drop-down list of metrics."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from sandbox.kit.metrics import Metric

from .widgets import tip


def list_metrics(box: QComboBox, metrics: Iterable[Metric]) -> None:
    """List metrics by their titles. An item's data and its tip have the metric's name."""
    box.clear()
    for at, metric in enumerate(metrics):
        box.addItem(metric.title, metric.name)
        box.setItemData(at, tip(f"{metric.name}. {metric.help}"), Qt.ItemDataRole.ToolTipRole)
