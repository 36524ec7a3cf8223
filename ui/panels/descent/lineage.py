"""The Lineage dock: a strip of an individual's ancestors, with what changed between them.

In a world with genetics, a second tab has its pedigree.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QListWidget,
    QListWidgetItem,
    QStackedLayout,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTabWidget,
    QWidget,
)

from sandbox.analysis.descent.ancestry import (
    Birth,
    births,
    go_to_birth,
    is_on_record,
    main_births,
    mate_has,
    source_of,
)
from sandbox.analysis.descent.chromosomes import allele_text, mutated_alleles
from sandbox.analysis.descent.parts import Parts, parts_in
from sandbox.analysis.genomes.genome_diff import DiffLine
from sandbox.analysis.genomes.named_genome import named_genome_from_bytes, title_of
from sandbox.engine.origin import Moment
from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.design import Tint
from sandbox.kit.ecosystem.field_guide import HasFieldGuide
from sandbox.kit.ecosystem.genetics import HasGenetics, Locus
from sandbox.kit.edits import Remove
from sandbox.kit.report import NOBODY
from sandbox.records.lineage import Individual
from sandbox.util.text import counted

from ...common import theme
from ...common.dialogs import choose_save
from ...common.file_formats import FIGURE_KINDS
from ...common.focus import let_tab_pass
from ...common.widgets import STRETCH, action, column, draw_text, holding, label, row, tip
from ...plots.chart import Table
from ...plots.figure import Figure, run_title, save_figure
from ...plots.sheet import SheetRow, sheet
from ...session.live_query import LiveQuery
from ...view.scene import WorldScene
from ..context import PanelContext
from ..genetics.pedigree import PedigreeView
from ..genomes.diff_lines import paint_line
from ..widgets import DATA, RIGHT, Index, command_button, hint, narrow, on_return, paint_backing

EMPTY = "Select an individual to see its ancestors, and how each differs from the one before."
ADVICE = "Click one to rewind to it."
INHERITED = "Genes change by the mixing of alleles, as well as by mutation. "
BATCH = 40  # births are listed as they are scrolled to, since each needs a diff
MAX_LINES = 5
MAX_PARTS = 300
PADDING = 6
PORTRAIT = 56
MAX_PICTURED = 60


@dataclass(frozen=True)
class AncestorCard:
    birth: Birth
    title: str
    when: str
    how: str
    lines: list[DiffLine]
    notes: list[str]
    portrait: QPixmap | None


@dataclass(frozen=True)
class _QueryResult:
    subject: int | None
    ancestry: list[Individual] | None  # None if it is still the one that is shown
    now: Moment
    newborn: int | None  # the ancestor last rewound to, while it has only just been born
    tint: Tint | None = None  # the colour of the subject's species, if it is alive and has one


class LineageDock(QWidget):
    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self._subject: int | None = None
        self._visited: Individual | None = None  # selecting it leaves the subject as it is
        self.ancestry: list[Individual] = []
        self.births: list[Birth] = []
        self._tint: Tint | None = None

        self.title, self.status = label(role="heading"), label(ADVICE, "muted", wrap=True)
        self.title.setMinimumWidth(1)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.status.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.every = QCheckBox("All births")
        self.every.setToolTip(tip("List every ancestor on record, and not only the main changes"))
        self.parts = narrow(QComboBox(placeholderText="Where did a part come from?"))
        self.parts.setAccessibleName("Part to trace")
        self.list = QListWidget()
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setAccessibleName("Ancestors")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cards = _CardDelegate(self.list)
        self.list.setItemDelegate(self.cards)
        self._make_actions()
        buttons = row(*map(command_button, (self.compare, self.prevent, self.export)), spacing=3)
        top = row(self.title, STRETCH, self.every)
        self._empty = hint(EMPTY)
        line, self.pedigree, self.tabs = QWidget(), PedigreeView(context), QTabWidget()
        self.tabs.tabBar().setAccessibleName("Ways to show the ancestors")
        let_tab_pass(self.tabs)
        self.tabs.addTab(line, "Line of descent")
        self.tabs.addTab(self.pedigree, "Pedigree")
        self.setLayout(column(self.tabs))
        self._pages = QStackedLayout(line)
        self._pages.addWidget(self._empty)
        self._pages.addWidget(
            holding(column(top, self.parts, self.list, self.status, buttons, margin=6))
        )

        self._live_query = LiveQuery(self._session, line, self._look_up, self._show)
        self._session.selection.changed.connect(self._follow_selection)
        self.every.toggled.connect(lambda: self._list())
        self.parts.textActivated.connect(self.trace)
        self.list.itemClicked.connect(self.rewind.trigger)
        on_return(self.list, self.rewind.trigger)
        self.list.currentRowChanged.connect(self._enable)
        self.list.verticalScrollBar().valueChanged.connect(self._scrolled)

    @property
    def birth(self) -> Birth | None:
        return self.births[self.list.currentRow()] if self.list.currentItem() else None

    @property
    def _parts(self) -> Parts:
        return parts_in(self._session.world, self._session.frame.params)

    def show_scene(self, scene: WorldScene) -> None:
        has_pedigree = isinstance(self._session.world, HasGenetics)
        self.tabs.tabBar().setVisible(has_pedigree)
        self.show_pedigree.setVisible(has_pedigree)
        self.tabs.setCurrentIndex(0)
        self.pedigree.clear()
        self._visited = None
        self._follow_selection()
        self._show(_QueryResult(self._subject, [], Moment(0, 0), None))

    def trace(self, part: str) -> None:
        world, parts = self._session.world, self._parts
        changed = births(self.ancestry, every=False)
        source = changed[source_of(part, changed, parts)].individual
        self._list(also=(source.id,))
        self.parts.setCurrentText(part)
        place = [birth.individual for birth in self.births].index(source)
        self._list_until(place + BATCH)
        self.list.setCurrentRow(place)
        self.list.scrollToItem(self.list.item(place), QListWidget.ScrollHint.PositionAtCenter)
        card: AncestorCard = self.list.item(place).data(DATA)
        if card.birth.forebear is None:
            message = f"It was already in {card.title}, where the line begins."
        elif card.birth.individual.after_gap:
            message = f"It arose by {card.title}, among ancestors that are no longer on record."
        elif (locus := parts.locus_of(part)) and isinstance(world, HasGenetics):
            self._session.ask(
                lambda timeline: mutated_alleles(world, timeline.run_log.lineage, source, locus),
                lambda mutated: self._tell_source(_through_meiosis(card, locus, mutated)),
            )
            return
        elif source.mate in (NOBODY, source.parent):
            message = f"It arose in {card.title}, at {card.when}."
        else:
            self._session.ask(
                lambda timeline: mate_has(timeline, source, part),
                lambda has: self._tell_source(_through_a_mating(card, has)),
            )
            return
        self._tell_source(message)

    def _tell_source(self, message: str) -> None:
        self.status.setText(f"{message} Click it to rewind.")

    def _make_actions(self) -> None:
        self.commands = self.show_pedigree, self.rewind, self.compare, self.prevent, self.export = [
            action(
                self, "Show the &Pedigree", self._open_pedigree, help="See both sides of its family"
            ),
            action(self, "&Rewind to the Birth", self._rewind),
            action(self, "&Compare with the One Before…", self._compare, help="See the whole diff"),
            action(
                self,
                "&Delete the Newborn",
                self._delete_newborn,
                help="See what happens without it, with the old curves kept for comparison",
            ),
            action(self, "E&xport the Ancestors…", self._export, help="As a picture or a table"),
        ]
        self.compare.setIconText("Compare…")
        self.prevent.setIconText("Delete Newborn")
        self.export.setIconText("Export…")

    def _open_pedigree(self) -> None:
        self.tabs.setCurrentWidget(self.pedigree)
        self._context.reveal_requested.emit(self)

    def figure(self) -> Figure:
        """Make a figure of the ancestors, founder first. If many, only the main ones are drawn."""
        world, pictured = self._session.world, self.births
        if len(pictured) > MAX_PICTURED:
            pictured = main_births(self.ancestry, world.genome)
        title = run_title(world, self._session.frame.seed, f"Ancestors of {self.title.text()}")
        rows = [
            SheetRow(
                f"{card.title}\n{card.when}",
                "\n".join([*map(str, card.lines), *card.notes]) or card.how,
                card.portrait,
            )
            for card in map(self._card, pictured[::-1])
        ]
        return Figure(title, sheet(title, rows), partial(self._table, self.births[::-1]))

    def _table(self, listed: list[Birth]) -> Table:
        form = self._session.world.genome
        changes = ("; ".join(map(str, self._changes(birth))) for birth in listed)
        return {
            "id": np.array([birth.individual.id for birth in listed]),
            "born": np.array([birth.individual.step for birth in listed]),
            "changes": np.array(list(changes)),
            "genome": np.array([form.text(birth.individual.genome) for birth in listed]),
        }

    def _export(self) -> None:
        figure = self.figure()
        if path := choose_save(self, "Export the Ancestors", "ancestors", FIGURE_KINDS):
            with self._session.reporting_errors():
                save_figure(figure, path)
                self._session.show_status(f"Saved {path.name}.")

    def _follow_selection(self) -> None:
        if self._visited is None or self._session.selection.id != self._visited.id:
            self._subject, self._visited, self.ancestry = self._session.selection.id, None, []
        self._live_query.again()

    def _look_up(self, timeline: Timeline) -> _QueryResult:
        subject, visited, shown = self._subject, self._visited, self.ancestry[-1:]
        now, newborn = timeline.moment, None
        if visited and visited.step == timeline.step and visited.id in timeline.simulation.living():
            newborn = visited.id
        if shown and shown[0].id == subject:
            if is_on_record(timeline, shown[0]):
                return _QueryResult(subject, None, now, newborn)
            # Its birth was in another future. Show the ancestors that remain.
            left = [each for each in self.ancestry if is_on_record(timeline, each)]
            return _QueryResult(subject, left, now, newborn)
        lineage = timeline.run_log.lineage
        ancestry = lineage.ancestry(subject) if subject and lineage.find(subject) else []
        run, tint = timeline.simulation, None
        if subject and isinstance(run.world, HasFieldGuide):
            seen = timeline.world.inspect(run.state, run.params, subject)
            tint = Tint(seen.detail.hue) if seen and seen.detail else None
        return _QueryResult(subject, ancestry, now, newborn, tint)

    def _show(self, answer: _QueryResult) -> None:
        if answer.subject != self._subject:
            return
        if answer.ancestry is not None:
            self.ancestry, self._tint = answer.ancestry, answer.tint
            self._subject = self.ancestry[-1].id if self.ancestry else self._subject
            self._list()
        self.cards.now = answer.now
        if self.prevent.isEnabled() and answer.newborn is None:  # the world has left that birth
            self.status.setText(ADVICE)
        self.prevent.setEnabled(answer.newborn is not None)
        self.list.viewport().update()

    def _list(self, also: tuple[int, ...] = ()) -> None:
        self.list.clear()
        self.parts.clear()
        self.births = births(self.ancestry, every=True)
        if self.births and not self.every.isChecked():
            self.births = main_births(self.ancestry, self._session.world.genome, also)
        self._pages.setCurrentIndex(1 if self.births else 0)
        self._empty.setText(
            f"It has no ancestors on record.\n\n{EMPTY}" if self._subject else EMPTY
        )
        self._enable()
        if self.births:
            world, subject = self._session.world, self.ancestry[-1]
            self.title.setText(title_of(world, subject.id, subject.genome))
            self.parts.addItems(list(dict.fromkeys(self._parts(subject.genome)))[:MAX_PARTS])
            line = " in the line of first parents" * any(each.mate for each in self.ancestry)
            count, caution = (
                counted(len(self.ancestry), "birth"),
                INHERITED * bool(self._parts.loci),
            )
            self.status.setText(f"{count} on record{line}. {caution}{ADVICE}")
            self._list_until(BATCH)

    def _scrolled(self, value: int) -> None:
        if self.list.count() and value == self.list.verticalScrollBar().maximum():
            self._list_until(self.list.count() + BATCH)

    def _list_until(self, count: int) -> None:
        for birth in self.births[self.list.count() : count]:
            card = self._card(birth)
            item = QListWidgetItem(f"{card.title}, {card.when}, {card.how}")
            item.setData(DATA, card)
            item.setToolTip(tip("\n".join([card.how, *map(str, card.lines), *card.notes])))
            self.list.addItem(item)

    def _card(self, birth: Birth) -> AncestorCard:
        world, one = self._session.world, birth.individual
        lines, notes, how = self._changes(birth), [], world.operators[one.operator]
        if one.mate and one.mate != one.parent:
            how += f" · mate {one.mate}"
        if len(lines) > MAX_LINES:
            notes.append(f"and {len(lines) - MAX_LINES + 1:,} more changes")
            del lines[MAX_LINES - 1 :]
        if birth.folded:
            gaps = any(each.after_gap for each in self.ancestry)
            how = f"{'at least ' * gaps}{birth.folded + 1:,} generations later"
        if one.after_gap:
            notes.append("after ancestors no longer on record")
        when = f"{world.step_name} {one.step:,}"
        title = title_of(world, one.id, one.genome)
        portrait = self._context.portrait(world.genome.text(one.genome), PORTRAIT, self._tint)
        return AncestorCard(birth, title, when, how, lines, notes, portrait)

    def _changes(self, birth: Birth) -> list[DiffLine]:
        if birth.forebear is None or not birth.changed:
            return []
        return self._parts.changes(birth.forebear.genome, birth.individual.genome)

    def _enable(self) -> None:
        birth = self.birth
        self.rewind.setEnabled(birth is not None)
        self.export.setEnabled(bool(self.births))
        self.compare.setEnabled(birth is not None and birth.forebear is not None)

    def _rewind(self) -> None:
        if (birth := self.birth) is None:
            return
        one = birth.individual
        title = title_of(self._session.world, one.id, one.genome)

        def arrived(_: None) -> None:
            self._visited = one
            self._context.show_individual(one.id)
            self.status.setText(f"The world is back at the birth of {title}.")

        self._session.travel(
            lambda timeline, progress: go_to_birth(timeline, one, progress), arrived
        )

    def _compare(self) -> None:
        if (birth := self.birth) and birth.forebear:
            pair = (birth.forebear, birth.individual)
            self._context.comparing.emit(
                *(
                    named_genome_from_bytes(self._session.world, each.id, each.genome)
                    for each in pair
                )
            )

    def _delete_newborn(self) -> None:
        if self._visited:
            session = self._session
            message = "Deleted. Press Compare to see what difference that makes."
            session.edit(Remove((self._visited.id,)), then=lambda _: session.show_status(message))


def _through_a_mating(card: AncestorCard, mate_has_it: bool | None) -> str:
    """Say where a part came from, when the other parent may have passed it on."""
    mate = f"its other parent, {card.birth.individual.mate}"
    if mate_has_it is None:
        return f"It arose in {card.title}, at {card.when}, or came from {mate}."
    if mate_has_it:
        return f"{card.title} got it at {card.when} from {mate}."
    return f"It arose in {card.title}, at {card.when}."


def _through_meiosis(card: AncestorCard, locus: Locus, mutated: list[int] | None) -> str:
    """Say how a pair of alleles came together."""
    met = f"These alleles came together in {card.title}, at {card.when}."
    if mutated is None:
        return f"{met} One of its parents is not on record."
    if mutated:
        return f"{met} Its {allele_text(locus, mutated[0])} was a new mutation."
    return f"{met} That was inheritance, with no mutation."


class _CardDelegate(QStyledItemDelegate):
    now = Moment(0, 0)  # births after this are drawn faint

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        card: AncestorCard = index.data(DATA)
        rows = 2 + len(card.lines) + len(card.notes)
        height = max(rows * (option.fontMetrics.height() + 2), PORTRAIT if card.portrait else 0)
        return QSize(0, height + 2 * PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        card: AncestorCard = index.data(DATA)
        colours, height = theme.current(), option.fontMetrics.height() + 2
        area = QRectF(option.rect).adjusted(PADDING, PADDING, -PADDING, 0)
        area.setHeight(height)
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        painter.save()
        paint_backing(painter, option)
        painter.setPen(QColor(colours.line))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        one = card.birth.individual
        unborn = one.step > self.now.step or one.tick > self.now.tick
        painter.setOpacity(0.5 if unborn else 1)
        if card.portrait:
            painter.drawPixmap(area.topLeft(), card.portrait)
            area.adjust(PORTRAIT + PADDING, 0, 0, 0)
        painter.setFont(bold)
        draw_text(painter, area, card.title, colours.text)
        painter.setFont(option.font)
        painter.setPen(QColor(colours.muted))
        painter.drawText(area, RIGHT, card.when)
        area.translate(0, height)
        draw_text(
            painter, area, f"not born yet · {card.how}" if unborn else card.how, colours.accent
        )
        for line in card.lines:
            area.translate(0, height)
            paint_line(painter, area, line)
        for note in card.notes:
            area.translate(0, height)
            draw_text(painter, area, note, colours.muted)
        painter.restore()
