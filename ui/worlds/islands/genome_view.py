"""A creature in the Inspector: its genes beside its species' means, and its rules."""

from dataclasses import replace

from PySide6.QtWidgets import QInputDialog

from sandbox import SandboxError
from sandbox.analysis.descent.chromosomes import genes_in_use
from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.rules import Gene, RuleDetail
from sandbox.kit.report import Inspection
from sandbox.util.text import tidy
from sandbox.worlds.islands.editing.edits import Rename
from sandbox.worlds.islands.model.genes import GENES
from sandbox.worlds.islands.observe.inspection import Detail

from ...common.widgets import STRETCH, button, column, label, row
from ...session.session import Session
from ...view.field.gene_bars import GeneBar, GeneBars
from ...view.field.rules_view import RulesView
from ...view.scene import GenomeView

IDLE = RuleDetail("digesting, or nothing works", "rest", 0, 0, None, "")


def bar_of(gene: Gene) -> GeneBar:
    help = f"{gene.meaning} From {gene.low} to {gene.high}. The notch is its species' mean."
    return GeneBar(gene, help, lambda value: value / gene.high)


class IslandsGenomeView(GenomeView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._species = session, 0
        self._key = label("notch: species mean", "muted")
        self.body = GeneBars([bar_of(gene) for gene in GENES], self._key)
        self.rules = RulesView(session, "Rules")
        self.rename = button("Rename Species…", self._rename)
        self.setLayout(column(self.body, self.rules, row(self.rename, STRETCH), STRETCH, spacing=4))

    def show_inspection(self, inspection: Inspection) -> None:
        detail: Detail = inspection.detail
        self._species = detail.species
        self.body.show_values(detail.genes, detail.species_genes)
        self.body.show_only(genes_in_use(self._session.world, self._session.frame.params))
        self._key.setVisible(bool(detail.species_genes))
        self.rules.show_rules(detail.rules, detail.firing, replace(IDLE, share=detail.idle_share))

    def _rename(self) -> None:
        session, species = self._session, self._species

        def present_name(timeline: Timeline) -> str:
            outlines = timeline.simulation.state.species.outlines
            if species >= len(outlines):  # the run was rewound to before it arose
                raise SandboxError("that species has not yet arisen")
            return str(outlines[species].name)

        def ask_for_name(old: str) -> None:
            name, given = QInputDialog.getText(self, "Rename Species", "Name:", text=old)
            if given and tidy(name) not in ("", old):
                session.edit(Rename(species, tidy(name)))

        session.ask(present_name, ask_for_name)
