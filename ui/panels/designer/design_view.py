"""The parts of the Designer that only a world with a language of rules has."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton

from sandbox.analysis.genomes import alleles
from sandbox.analysis.genomes.appraising import suit
from sandbox.analysis.genomes.draft import Draft
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.analysis.genomes.phrases import actions_of, conditions_of
from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.design import Advice, Appraisal, HasDesigner, Remedy, Tint
from sandbox.kit.ecosystem.genetics import HasGenetics, Locus
from sandbox.kit.ecosystem.rules import Gene, RuleGenome
from sandbox.kit.edits import Place, Release
from sandbox.storage.genomefile import GenomeFile
from sandbox.util.text import tidy

from ...common.drag_data import DragData
from ...common.number_box import NumberBox
from ...common.widgets import column, holding, label, row, tip
from ...session.live_query import LiveQuery
from ...view.releasing import species_name
from ..context import PanelContext
from .advice_list import AdviceList
from .alleles_page import AllelesPage
from .body_page import BodyPage
from .genome_text import GenomeField
from .pen import PenView
from .portrait import Portrait
from .rules_page import RulesPage

PORTRAIT, ICON = 104, 32
EMPTY = "Choose a starting point, or drag a creature in from the world."
PLACE_MILLISECONDS = 300  # between looks at whether the view has moved


class DesignView(QObject):
    """The Designer's sliders, rules, advice and pen. Each edits the genome's text, or shows it."""

    started = Signal(NamedGenome)  # a starting point was chosen

    def __init__(
        self, context: PanelContext, field: GenomeField, name: QLineEdit, copies: NumberBox
    ) -> None:
        super().__init__(field)
        self._name, self._copies = name, copies
        self._species: str | None = None  # the name of the species that it would found
        self.hue: int | None = None  # of that species
        self._context, self._field = context, field
        self._world: HasDesigner[Any, Any] | None = None
        self._genome: RuleGenome | None = None
        self._judged: RuleGenome | None = None  # what the advice is about
        self._misfit: Advice | None = None  # why this run could not hold the genome
        self._genes: dict[str, Gene] = {}  # that are switched on in this run
        self._at: Place | None = None
        self._last_setting = ("", "")  # its name, and the text after it was changed
        self.body, self.rules, self.advice = BodyPage(), RulesPage(), AdviceList()
        self.alleles, self.has_alleles = AllelesPage(), False
        self._ready: list[GenomeFile] = []
        self.pen, self.cost = PenView(context), label(wrap=True)
        self.portrait = Portrait(self._carried)
        self.starts: dict[str, QAction] = {}
        self.portrait.setFixedSize(PORTRAIT, PORTRAIT)
        self.pen.setFixedHeight(PORTRAIT)
        for text in (self.cost, self.pen.verdict):
            text.setMinimumHeight(2 * text.fontMetrics().lineSpacing())
        self.cost.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.start_button = QPushButton("Start from a Ready-made Creature")
        self._start_menu = QMenu(self.start_button, toolTipsVisible=True)
        self._start_menu.aboutToShow.connect(self._draw_starts)
        self.start_button.setMenu(self._start_menu)
        self.header = holding(
            column(
                self.start_button,
                row(self.portrait, self.pen),
                self.pen.tally,
                self.cost,
                spacing=3,
            )
        )
        self._query = LiveQuery(
            context.session, self.header, self._appraise, self._show_appraisal, 1
        )
        timer = QTimer(self, interval=PLACE_MILLISECONDS)
        timer.timeout.connect(self._follow_view)
        timer.start()

        field.checked.connect(self._show_text)
        name.editingFinished.connect(self._rename)
        copies.valueChanged.connect(self._query.again)
        self.body.changed.connect(self._set)
        self.alleles.changed.connect(self._set_alleles)
        self.alleles.sex_chosen.connect(
            lambda sex: self._change(alleles.with_sex, self._world, sex)
        )
        self.rules.rewritten.connect(partial(self._change, Draft.with_rule))
        self.rules.moved.connect(partial(self._change, Draft.with_rule_moved))
        self.rules.removed.connect(partial(self._change, Draft.without_rule))
        self.rules.added.connect(self._add_rule)
        self.advice.remedy_chosen.connect(self._apply_remedy)

    def show_world(self, world: HasDesigner[Any, Any] | None) -> None:
        self._world, self._genome, self.starts, self.hue = world, None, {}, None
        self.pen.try_out(None)
        self.pen.end()
        self.advice.show_advice(None)
        self._start_menu.clear()
        self.header.setVisible(world is not None)
        params = self._context.session.frame.params
        self.has_alleles = isinstance(world, HasGenetics) and world.is_diploid(params)
        if world:
            form, controls = world.genome, world.controls_in(params)
            self._genes = {each.name: each for each in controls if isinstance(each, Gene)}
            self.body.offer(controls)
            if isinstance(world, HasGenetics):
                loci, genes = world.loci_in(params), [*self._genes.values()]
                self.alleles.offer(loci, genes, world.has_sexes(params))
            off = world.words_off(params)
            self.rules.offer(
                form, conditions_of(form, off), actions_of(form, world.is_possible, off)
            )
            self._ready = self._context.library.starting_points(params)
            for ready in self._ready:
                start = self._start_menu.addAction(ready.name, partial(self._start, ready))
                start.setToolTip(tip(ready.note))
                self.starts[ready.name] = start

    def _draw_starts(self) -> None:
        for ready in self._ready:
            if picture := self._context.portrait(ready.genome, ICON):
                self.starts[ready.name].setIcon(picture)

    def _start(self, start: GenomeFile) -> None:
        name, at = f"My {start.name.lower()}", self._context.middle()
        self._context.session.ask(
            lambda timeline: suit(timeline.simulation, start.genome, at)[0],
            lambda text: self.started.emit(NamedGenome(name, text)),
        )

    def _change(self, change: Callable[..., Draft], *given: object, merge: bool = False) -> None:
        self._field.settle()
        if self._world and self._genome:
            draft = Draft(self._world.genome, self._field.toPlainText())
            self._field.put(change(draft, *given).text, merge)

    def _set(self, name: str, value: int) -> None:
        """Change a setting. Repeated changes merge, so that one Undo takes back a whole drag."""
        merge = self._last_setting == (name, self._field.toPlainText())
        if isinstance(self._world, HasGenetics):
            self._change(alleles.with_gene, self._world, self._genes[name], value, merge=merge)
        else:
            self._change(Draft.with_setting, name, value, merge=merge)
        self._last_setting = name, self._field.toPlainText()

    def _set_alleles(self, locus: Locus, mothers: int, fathers: int) -> None:
        self._change(alleles.with_alleles, self._world, locus, (mothers, fathers))

    def _apply_remedy(self, remedy: Remedy) -> None:
        """Apply a remedy, unless the genome has changed since it was judged and its rules moved."""
        self._field.settle()
        if self._judged == self._genome:
            self._change(Draft.with_remedy, remedy)

    def _add_rule(self) -> None:
        if self._world:
            self._change(Draft.with_new_rule, 0, self._world.new_rule)
            self.rules.focus_on(0)

    def _show_text(self) -> None:
        world, packed = self._world, self._field.genome
        self._genome = genome = world.genome.unpack(packed) if world and packed else None
        self._check_fit()
        if self._misfit or genome is None:
            self.pen.try_out(None)
        self.advice.setVisible(genome is not None)
        for part in (self.portrait, self.pen, self.pen.tally):
            part.setVisible(bool(self._field.toPlainText().strip()))
        for page in (self.body, self.alleles, self.rules):
            page.setEnabled(genome is not None)
        if world and packed and genome:
            names = (setting.name for setting in world.genome.settings)
            values = dict(zip(names, genome.values, strict=True))
            if isinstance(world, HasGenetics):
                karyotype = world.karyotype(packed)
                values |= alleles.gene_values(world, karyotype)
                self.alleles.show_karyotype(karyotype)
            self.body.show_values(values)
            self.rules.show_rules(genome.rules)
            self._draw_portrait()
            self._at = self._context.middle()
            self._rename()
        else:
            self.advice.show_advice(None)
            if not self._field.toPlainText().strip():
                self.portrait.clear()
                self.cost.setText(EMPTY)

    def _draw_portrait(self) -> None:
        tint = None if self.hue is None else Tint(self.hue)
        if picture := self._context.portrait(self._field.toPlainText(), PORTRAIT, tint):
            self.portrait.setPixmap(picture)

    def _carried(self) -> DragData | None:
        """What a drag of the portrait releases."""
        self._field.settle()
        if self._genome is None or not self._copies.commit():
            return None
        world, text = self._context.session.world.name, self._field.toPlainText()
        name, count = tidy(self._name.text()), self._copies.value()
        return DragData(world, genome=text, name=name, count=count, hue=self.hue)

    def _check_fit(self) -> None:
        world, self._misfit = self._world, None
        if isinstance(world, HasGenetics) and self._genome:
            text, params = self._field.toPlainText(), self._context.session.frame.params
            self._misfit = alleles.advice_on_fit(Draft(world.genome, text), world, params)
            self._field.mark(alleles.misfit(world, params, text))

    def _try_out(self, at: Place | None) -> None:
        assert self._world
        text = self._world.genome.text(self._field.genome or b"")
        self.pen.try_out(Release(text, self._copies.value(), at, None, self._species, self.hue))

    def _rename(self) -> None:
        self._species = species_name(self._context.session.world, self._name.text())
        self._query.again()

    def _follow_view(self) -> None:
        if self._genome and self._at != (at := self._context.middle()):
            self._at = at
            self._query.again()

    def _appraise(self, timeline: Timeline) -> tuple[RuleGenome, Appraisal, int | None] | None:
        world, genome, simulation = self._world, self._genome, timeline.simulation
        if world is None or genome is None or world.genome is not simulation.world.genome:
            return None
        state, params = simulation.state, simulation.params
        hue = world.hue_of_design(state, params, genome, self._species or "", self.hue)
        return genome, world.appraise(state, params, genome, self._at), hue

    def _show_appraisal(self, answer: tuple[RuleGenome, Appraisal, int | None] | None) -> None:
        if answer and self._genome:
            genome, appraisal, hue = answer
            self.cost.setText(appraisal.summary)
            if genome == self._genome:
                self._judged = genome
                if hue != self.hue:
                    self.hue = hue
                    self._draw_portrait()
                if self._misfit:
                    self.advice.show_advice((self._misfit,))
                else:
                    self.advice.show_advice(appraisal.advice, appraisal.notes)
                    self._try_out(appraisal.at)
                self.rules.mark({index for each in appraisal.advice for index in each.rules})
