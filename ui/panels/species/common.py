"""What the three views of species share: the list of species, the selected one, and portraits."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QPainter, QPixmap

from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.field_guide import HasFieldGuide, SpeciesSummary
from sandbox.records.groups import Species
from sandbox.util.text import counted

from ...common import theme
from ...plots.figure import PNG_SCALE
from ...session.session import Session
from ..context import PanelContext

LEAST_SHARE = 0.01  # of an eater's energy; a smaller flow is only in the food web's table
DIMMED = 0.3  # the opacity of what is not selected


def summaries(timeline: Timeline) -> list[SpeciesSummary]:
    world, simulation = timeline.world, timeline.simulation
    if not isinstance(world, HasFieldGuide):
        return []
    return world.species_summaries(simulation.state, simulation.params)


def selected_species(session: Session, species: Sequence[SpeciesSummary]) -> int | None:
    group = session.selection.group
    name = group.name if isinstance(group, Species) else None
    return next((number for number, each in enumerate(species) if each.name == name), None)


def numbers_of(species: SpeciesSummary, step_name: str) -> str:
    """Say how a species stands: "24 alive: 19 hunters, 5 scavengers" or "Died out on turn 50"."""
    if species.died is None:
        diets = [counted(count, diet) for diet, count in species.diets]
        if unfed := species.members - sum(count for _, count in species.diets):
            diets.append(f"{unfed:,} yet to eat")
        return f"{species.members:,} alive" + f": {', '.join(diets)}" * (len(diets) > 1)
    end = "Died out" if species.merged_into is None else "Merged"
    return f"{end} on {step_name} {species.died:,}"


def name_font(pixels: int, *, bold: bool = False) -> QFont:
    """The italic font in which the name of a species is set."""
    font = theme.font(pixels, bold=bold)
    font.setItalic(True)
    return font


class Portraits:
    """A cache of the scene's pictures of each species' typical member."""

    def __init__(self, context: PanelContext) -> None:
        self._context = context
        self._picture = lru_cache(256)(self._make)

    def paint(self, painter: QPainter, species: SpeciesSummary, square: QRectF) -> None:
        if picture := self.picture(species, round(square.width())):
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(square, picture, QRectF(picture.rect()))

    def picture(self, species: SpeciesSummary, side: int) -> QPixmap | None:
        if self._context.scene is None:
            return None
        return self._picture(species.genome, species.detail, side)

    def _make(self, genome: str, detail: Any, side: int) -> QPixmap | None:
        assert self._context.scene
        ratio = max(self._context.window.devicePixelRatioF(), PNG_SCALE)
        return self._context.scene.portrait(genome, detail, side, ratio)
