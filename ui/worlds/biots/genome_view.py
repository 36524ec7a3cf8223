"""A biot in the Inspector: its body, and its rules."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sandbox.kit.ecosystem.rules import Gene, RuleDetail
from sandbox.kit.report import Inspection
from sandbox.worlds.biots.model.body import GRADED, IMMUNE_GENES, IMMUNITY
from sandbox.worlds.biots.observe.describing import Detail

from ...common import theme
from ...common.widgets import STRETCH, column, tip
from ...session.session import Session
from ...view.field.gene_bars import GeneBar, GeneBars
from ...view.field.rules_view import RulesView, is_used
from ...view.painting import draw_disc
from ...view.scene import GenomeView

HALF_WAY_STEPS = 6  # mutation steps that half fill the bar of a trait that is usually 0
IDLE = RuleDetail("nothing else works", "relax", 0, 0, None, "")
IDLE_OR_EATING = replace(IDLE, condition="eating, or nothing works")


def bar_of(trait: Gene) -> GeneBar:
    """Make a trait's bar. A percentage fills it evenly, and any other trait ever more slowly."""
    half = trait.usual or HALF_WAY_STEPS * trait.step
    return GeneBar(
        trait,
        f"{trait.meaning} Usually {trait.usual:,}. The notch is its species' mean.",
        lambda value: value / (100 if trait.high == 100 else value + half),
    )


def _leading(rules: Sequence[RuleDetail]) -> set[int]:
    """The steering rules that decide whether a rule in use is read."""
    found: set[int] = set()
    depth = 0  # of the blocks above, those shallower than this hold a rule in use
    for at in reversed(range(len(rules))):
        rule, next_is_used = rules[at], at + 1 in found
        opens = rule.action in ("if", "else if") and rule.depth < depth
        if is_used(rule) or opens or (next_is_used and rule.action in ("and", "or", "skip")):
            found.add(at)
            depth = rule.depth
    return found


class ImmuneGenes(QWidget):
    """A dot for each gene, so that two biots can be compared at a glance."""

    def __init__(self) -> None:
        super().__init__()
        self.genes = 0
        self.setAccessibleName("immunity")
        self.setToolTip(
            tip("Immune genes. The less like its mother's, the fewer parasites it got.")
        )
        self.setFixedSize(9 * IMMUNE_GENES, 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for gene in range(IMMUNE_GENES):
                opacity = 0.85 if self.genes >> gene & 1 else 0.15
                colour = theme.faded(theme.current().accent, opacity)
                draw_disc(painter, QPointF(9 * gene + 5, 5), 3.4, colour)


class BiotsGenomeView(GenomeView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.immunity = ImmuneGenes()
        self.body = GeneBars([bar_of(trait) for trait in GRADED], self.immunity)
        self.rules = RulesView(session, "Rules")
        self.body.hide()
        self.setLayout(column(self.body, self.rules, STRETCH, spacing=4))

    def show_inspection(self, inspection: Inspection) -> None:
        detail: Detail = inspection.detail
        self.body.setVisible(bool(detail.body))
        if detail.body:
            self.body.show_values(detail.body[:IMMUNITY], detail.species_body[:IMMUNITY])
            self.immunity.genes = detail.body[IMMUNITY]
            self.immunity.setVisible(detail.immune)
            self.immunity.update()
        idle = replace(IDLE_OR_EATING if detail.slow_meals else IDLE, share=detail.idle_share)
        self.rules.show_rules(detail.rules, detail.firing, idle, _leading(detail.rules))
