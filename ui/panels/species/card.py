"""The card of one species in the field guide."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.field_guide import (
    Food,
    GeneChange,
    HasFieldGuide,
    Part,
    SpeciesCard,
    SpeciesSummary,
)
from sandbox.kit.report import Beginning
from sandbox.kit.traits import HasTraits, Trait
from sandbox.util.text import counted, percent
from sandbox.util.wording import listed

from ...common import theme
from ...common.focus import LinkLabel
from ...common.widgets import STRETCH, column, flat_button, holding, label, literal, row, show_text
from ...plots.chart import Table
from ...plots.items import pen_of
from .common import LEAST_SHARE, Portraits, name_font, numbers_of

PORTRAIT, MAP_SIZE, MOST_LISTED = 84, QSize(112, 80), 3
GENE_HEIGHT = 18


class CardData(NamedTuple):
    number: int
    species: list[SpeciesSummary]
    card: SpeciesCard
    prey: list[int]  # the species that it has eaten lately, the most eaten first
    hunters: list[int]
    step: int
    step_name: str
    traits: Mapping[str, Trait]  # by name
    in_lesson: bool  # so no living species may be called another's ancestor

    def facts(self) -> dict[str, str]:
        """All that the card says, by heading. A heading with nothing to say has ""."""
        species, card, step = self.species[self.number], self.card, self.step_name
        when = f"on {step} {species.born:,}"
        numbers, origin = numbers_of(species, step), f"Arrived {when}, with no parent species."
        if species.parent is not None:
            origin = f"They split {when}."
        if species.parted is not None and species.parted < species.born:
            origin = f"Apart from it since {step} {species.parted:,}, and named {when}."
        if species.designed:
            variety = ", as a variety of it" * (species.parent is not None)
            origin = f"Designed by hand and released {when}{variety}."
        if species.merged_into is not None:
            numbers += f" into {self.species[species.merged_into].name}"
        elif species.died is not None and card.members:
            had = counted(card.members, "member")
            numbers += f". Shown as on {step} {card.as_of:,}, when it had {had}"
        differences = [f"{_title(each, self.traits)} {_against(each)}" for each in card.genes]
        parent = "" if species.parent is None else self.species[species.parent].name
        habits = [
            f"{lead} {listed(own[:most])}."
            for lead, own, most in (("It", card.gained, 3), (f"Only {parent}", card.lost, 2))
            if own
        ]
        same_habits = "No habit sets it apart." * (card.gained is not None)
        as_of = f" As on {step} {card.as_of:,}." if card.range and card.as_of != self.step else ""
        dead = sum(part.amount for part in card.deaths)
        deaths = f"Of {dead:,.0f} dead since it arose: {_shares(card.deaths)}"
        return {
            "Name": species.name,
            "Description": species.sentence,
            "Numbers": numbers,
            "End": card.end,
            "Parent": parent,
            "Origin": origin,
            "Beginnings": "\n".join(text for text, _ in card.origins),
            "Genes": "\n".join(differences) or (parent and "Its body is much the same."),
            "Habits": "\n".join(habits) or (parent and same_habits),
            "Range": card.range + as_of,
            "Diet": f"By energy: {_shares(card.meals)}" if card.meals else "No meal is on record.",
            "Hunts": self._names(self.prey),
            "Deaths": deaths if dead else "None has died.",
            "Hunted by": self._names(self.hunters),
        }

    def table(self) -> Table:
        facts = {name: text for name, text in self.facts().items() if text}
        return {"fact": np.array([*facts], object), "value": np.array([*facts.values()], object)}

    def _names(self, numbers: list[int]) -> str:
        names = ["its own kind" if at == self.number else self.species[at].name for at in numbers]
        more = [f"{len(names) - MOST_LISTED:,} more"] * (len(names) > MOST_LISTED)
        return listed([*names[:MOST_LISTED], *more])


def card_data(timeline: Timeline, species: list[SpeciesSummary], number: int) -> CardData:
    world, state, params = timeline.world, timeline.simulation.state, timeline.simulation.params
    assert isinstance(world, HasFieldGuide) and isinstance(world, HasTraits)
    web = world.food_web(state, params)
    intakes = web.intakes()
    flows = sorted(web.flows, key=lambda flow: -flow.energy)
    prey = [
        flow.source
        for flow in flows
        if flow.eater == number
        and not isinstance(flow.source, Food)
        and flow.energy >= LEAST_SHARE * intakes[number]
    ]
    # A rare species may be little to its hunter, and still be hunted hard.
    losses = [flow for flow in flows if flow.source == number]
    lost = sum(flow.energy for flow in losses)
    return CardData(
        number,
        species,
        world.species_card(state, params, number),
        prey,
        [flow.eater for flow in losses if flow.energy >= LEAST_SHARE * lost],
        timeline.step,
        world.step_name,
        {each.name: each for each in world.traits},
        timeline.origin.briefing.is_lesson,
    )


def _title(change: GeneChange, traits: Mapping[str, Trait]) -> str:
    title = traits[change.gene].title
    return f"{change.sex.capitalize()} {title.lower()}" if change.sex else title


def _against(change: GeneChange) -> str:
    return f"{change.own} against {change.parent}"


def _shares(parts: Sequence[Part]) -> str:
    total = sum(part.amount for part in parts)
    largest = sorted(parts, key=lambda part: -part.amount)
    return ", ".join(f"{percent(part.amount / total)} {part.name}" for part in largest)


class Card(QWidget):
    parent_chosen = Signal()
    beginning_chosen = Signal(Beginning)

    def __init__(self, portraits: Portraits, for_file: bool = False) -> None:
        super().__init__()
        self._portraits, self._for_file = portraits, for_file
        self.texts: dict[str, QLabel] = {}
        self._portrait = QLabel()
        self._portrait.setFixedSize(PORTRAIT, PORTRAIT)
        self.parent_button = flat_button("", QIcon())
        self.parent_button.setIconSize(QSize(30, 30))
        self.parent_button.setFont(name_font(13, bold=True))
        self.parent_button.setToolTip("Open that species' card")
        self.parent_button.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.parent_button.setMinimumWidth(60)
        self.parent_button.clicked.connect(self.parent_chosen)
        self._genes, self._map, self._meals, self._deaths = (_Picture() for _ in range(4))
        self._map.setFixedSize(MAP_SIZE)
        self._map.setAccessibleName("Map of where it lives")
        self._map.setToolTip("The dots are a sample of its members")

        name = self._text("Name")
        name.setStyleSheet("font-size: 16px; font-weight: 600; font-style: italic")
        top = column(name, self._text("Description"), self._text("Numbers", "muted"), spacing=2)
        self.kinship = label(role="heading")
        self._descent = holding(row(self.kinship, self.parent_button, STRETCH))
        self._differences = holding(
            column(
                label("How it differs", "heading"),
                self._genes,
                self._text("Genes"),
                self._text("Habits"),
                spacing=2,
            )
        )
        self.beginnings = LinkLabel()
        self.beginnings.setToolTip("The first of its line to show that feature. Click to go there.")
        self.beginnings.linkActivated.connect(
            lambda at: self.beginning_chosen.emit(self._origins[int(at)][1])
        )
        self._origins: Sequence[tuple[str, Beginning]] = ()
        where = column(label("Range", "heading"), self._text("Range"), STRETCH, spacing=2)
        self.setLayout(
            column(
                row(self._portrait, top, spacing=8),
                self._text("End"),
                column(self._descent, self._text("Origin", "muted"), self.beginnings, spacing=2),
                self._differences,
                row(where, self._map),
                self._section("Diet", self._meals, "Diet", "Hunts"),
                self._section("Causes of death", self._deaths, "Deaths", "Hunted by"),
                STRETCH,
                margin=8,
                spacing=9,
            )
        )

    def show_card(self, data: CardData) -> None:
        species, facts = data.species[data.number], data.facts()
        for name, lead in (("Hunts", "Lately it has hunted"), ("Hunted by", "Lately hunted by")):
            facts[name] = facts[name] and f"{lead} {facts[name]}."
        if data.card.genes:
            self._genes.setAccessibleName(facts["Genes"])
            facts["Genes"] = ""
        shown = (data.traits[each.gene] for each in data.card.genes)
        notes = "\n".join(f"{each.title}: {each.meaning}" for each in shown if each.label)
        help = f"Its mean genes, against the latest of the species above, in grey\n{notes}"
        self._genes.setToolTip(help.strip())
        self._genes.setFixedHeight(GENE_HEIGHT * len(data.card.genes))
        self._genes.paint_with(partial(self._paint_genes, data))
        for name, text in self.texts.items():
            show_text(text, facts[name])
        self._origins = data.card.origins
        lines = (self._linked(at, text) for at, (text, _) in enumerate(self._origins))
        show_text(self.beginnings, "<br>".join(lines))
        self._portrait.setPixmap(self._portraits.picture(species, PORTRAIT) or QPixmap())
        for part in (self._descent, self._differences):
            part.setVisible(species.parent is not None)
        if species.parent is not None:
            parent = data.species[species.parent]
            self.kinship.setText("Related to" if data.in_lesson else "Descended from")
            self.parent_button.setText(literal(parent.name))
            self.parent_button.setIcon(self._portraits.picture(parent, 30) or QPixmap())
        self._map.paint_with(partial(self._paint_range, data.card, species.colour))
        for bar, parts in ((self._meals, data.card.meals), (self._deaths, data.card.deaths)):
            bar.setVisible(bool(parts))
            bar.paint_with(partial(_paint_parts, parts))

    def _linked(self, at: int, text: str) -> str:
        return escape(text) + f" <a href='{at}'>Go&nbsp;there</a>" * (not self._for_file)

    def _text(self, fact: str, role: str = "") -> QLabel:
        made = self.texts[fact] = label("", role, wrap=True)
        made.setMinimumWidth(60)  # or a long name with no space would widen the dock
        return made

    def _section(self, heading: str, bar: QWidget, fact: str, note: str) -> QWidget:
        bar.setFixedHeight(8)
        parts = (label(heading, "heading"), bar, self._text(fact), self._text(note, "muted"))
        self.texts[note].setToolTip("In the recent turns that the food web covers")
        return holding(column(*parts, spacing=3))

    def _paint_genes(self, data: CardData, painter: QPainter, size: QSize) -> None:
        """Paint a bar for each of the species' genes, over a thin grey one for its parent's."""
        colours, flags = theme.LIGHT if self._for_file else theme.current(), Qt.AlignmentFlag
        titles = [_title(each, data.traits) for each in data.card.genes]
        width_of = painter.fontMetrics().horizontalAdvance
        left = max(width_of(f"{each} ") for each in ("Coat shade", *titles))
        width = size.width() - left - width_of("300 against 300")
        painter.setPen(QColor(colours.text))
        for place, change in enumerate(data.card.genes):
            line = QRectF(0, place * GENE_HEIGHT, size.width(), GENE_HEIGHT)
            painter.drawText(line, flags.AlignVCenter, titles[place])
            painter.drawText(line, flags.AlignVCenter | flags.AlignRight, _against(change))
            for value, top, height, colour in (
                (change.own, 3, 7, data.species[data.number].colour),
                (change.parent, 11, 3, colours.muted),
            ):
                length = max(width * value / change.most, 1)
                painter.fillRect(QRectF(left, line.top() + top, length, height), QColor(colour))

    def _paint_range(self, card: SpeciesCard, colour: str, painter: QPainter, size: QSize) -> None:
        colours, hints = theme.LIGHT if self._for_file else theme.current(), QPainter.RenderHint
        land, sea = theme.tinted(colours.muted, colours.surface, 0.3), QColor(colours.wash)
        pixels = np.where(card.land, land.rgb(), sea.rgb()).astype(np.uint32)
        rows, columns = pixels.shape
        scale = min(size.width() / columns, size.height() / rows)
        painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
        image = QImage(pixels.data, columns, rows, QImage.Format.Format_RGB32).copy()
        painter.drawImage(QRectF(0, 0, columns * scale, rows * scale), image)
        painter.setPen(pen_of(theme.faded(colours.text, 0.6), 0.5))
        painter.setBrush(QColor(colour))
        for x, y in (card.places * scale).tolist():
            painter.drawEllipse(QPointF(x, y), 2, 2)


def _paint_parts(parts: Sequence[Part], painter: QPainter, size: QSize) -> None:
    """Paint a bar divided into shares, with the largest first, as in the words under it."""
    left, total = 0.0, sum(part.amount for part in parts)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for part in sorted(parts, key=lambda part: -part.amount):
        width, shape = size.width() * part.amount / total, QPainterPath()
        shape.addRoundedRect(QRectF(left, 0, max(width - 1.5, 0), size.height()), 3, 3)
        painter.fillPath(shape, QColor(part.colour))
        left += width


class _Picture(QWidget):
    """A widget that is painted by the function that it was last given."""

    _paint: Callable[[QPainter, QSize], None] | None = None

    def paint_with(self, paint: Callable[[QPainter, QSize], None]) -> None:
        self._paint = paint
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._paint:
            with QPainter(self) as painter:
                self._paint(painter, self.size())
