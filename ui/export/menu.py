"""The Export menu."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from sandbox import SandboxError
from sandbox.analysis.descent.phylogeny import write_phylogeny
from sandbox.analysis.exports.tree_sequence import check_tree_sequence, write_tree_sequence
from sandbox.analysis.exports.vcf import check_vcf, write_vcf
from sandbox.analysis.groups.population_table import living_table, population_table
from sandbox.engine.timeline import Timeline
from sandbox.kit.capabilities import HasSpecies
from sandbox.storage.tables import write_columns
from sandbox.util.files import write

from ..common.dialogs import choose_save
from ..common.file_formats import (
    FIGURE_KINDS,
    PHYLOGENY_KINDS,
    SPECIES_PHYLOGENY_KINDS,
    TABLE_KINDS,
    TREE_SEQUENCE_KINDS,
    VCF_KINDS,
    ffmpeg,
)
from ..common.widgets import action
from ..panels.plots.plots import Plots
from ..plots.figure import Figure, save_figure
from ..session.session import Session
from ..view.canvas import Canvas
from ..view.frame_clock import FrameClock
from ..view.offscreen import rehearse, save_png
from .gallery import Living, gallery_page
from .recording import RecordingDialog
from .world_picture import captioned_picture

PICTURE_KINDS = {"Picture": ".png"}
PAGE_KINDS = {"Web page": ".html"}


class Exports:
    def __init__(
        self,
        window: QWidget,
        session: Session,
        canvas: Canvas,
        frame_clock: FrameClock,
        plots: Plots,
        title: Callable[[], str],
    ) -> None:
        self._window, self._session, self._canvas = window, session, canvas
        self._frame_clock, self._plots, self._title = frame_clock, plots, title
        self.commands: list[QAction] = []
        for text, do, help in (
            ("&Plot…", self.plot, "The page of plots that is showing, as PNG, SVG or CSV"),
            ("&Metrics…", self.metrics, "The history of every metric, as CSV"),
            (
                "Picture of the &World…",
                lambda: self.picture(whole=True),
                "All of it, with a key, as PNG",
            ),
            (
                "Picture of the &View…",
                lambda: self.picture(whole=False),
                "The part in view, as PNG",
            ),
            ("V&ideo…", self.video, "The run so far, as MP4 or GIF"),
            ("The Living as a &Table…", self.table, "Each individual with its genome, as CSV"),
            ("The Living as a Pa&ge…", self.page, "Portraits and genomes, as HTML"),
            (
                "The Living as VC&F…",
                self.vcf,
                "Every allele of a diploid world, for genetics tools",
            ),
            (
                "Tree &Sequence…",
                self.tree_sequence,
                "The ancestry of a diploid world's chromosomes, for tskit",
            ),
            (
                "P&hylogeny…",
                self.tree,
                "Who descends from whom, as a Newick tree or ALife standard CSV",
            ),
        ):
            self.commands.append(action(window, text, do, help=help))

    def plot(self) -> None:
        plots = self._plots
        name = plots.tabs.tabText(plots.tabs.currentIndex())
        if path := self._choose("Export the Plot", name, FIGURE_KINDS):
            plots.ask_figure(lambda figure: self._write(path, lambda: save_figure(figure, path)))

    def card(self, figure: Figure) -> None:
        if path := self._choose("Export the Card", "species", FIGURE_KINDS):
            self._write(path, lambda: save_figure(figure, path))

    def metrics(self) -> None:
        if path := self._choose("Export the Metrics", "metrics", TABLE_KINDS):
            self._session.ask(
                lambda timeline: write_columns(path, timeline.history.columns()),
                lambda _: self._written(path),
            )

    def picture(self, whole: bool) -> None:
        """Export a picture. The window goes on responding between the strips of a rehearsal."""
        canvas, session = self._canvas, self._session
        if not ((path := self._choose("Export a Picture", "", PICTURE_KINDS)) and canvas.shown):
            return
        scene, area = canvas.shown, None if whole else canvas.visible
        strips = rehearse(scene, area)

        def go_on() -> None:
            try:
                if canvas.shown is not scene:
                    session.show_status(f"The world was replaced, so {path.name} was not exported.")
                    return
                if next(strips, None) is None:
                    image = captioned_picture(scene, area)
                    session.background(lambda: save_png(image, path), lambda _: self._written(path))
                else:
                    wait()
                scene.look(canvas.visible, canvas.zoom, canvas.devicePixelRatioF())
            finally:
                session.hold(False)

        def wait() -> None:
            session.hold(True)
            QTimer.singleShot(0, self._window, go_on)

        wait()

    def video(self) -> None:
        session = self._session
        session.pause()

        def begin(_: float) -> None:
            with session.reporting_errors():
                ffmpeg()
                if session.frame.first == session.frame.last:
                    raise SandboxError(
                        "a video replays the run so far; let it take some steps first"
                    )
                self._frame_clock.cut()
                RecordingDialog(self._window, session, self._canvas, self._title()).open()

        session.refresh(begin)

    def table(self) -> None:
        if path := self._choose("Export the Living", "living", TABLE_KINDS):

            def write_living(copy: Timeline) -> None:
                self._session.background(
                    lambda: write_columns(path, population_table(copy)),
                    lambda _: self._written(path),
                )

            self._session.ask(Timeline.copy, write_living)

    def page(self) -> None:
        canvas, session = self._canvas, self._session
        if path := self._choose("Export the Living", "living", PAGE_KINDS):

            def draw(found: tuple[int, int, Living]) -> None:
                seed, step, living = found
                title = f"{self._title()}, seed {seed}, {session.world.step_name} {step:,}"
                assert canvas.shown
                text = gallery_page(title, living, canvas.shown)
                self._write(path, lambda: write(path, text))

            session.ask_copy(
                lambda simulation: (simulation.seed, simulation.step, living_table(simulation)),
                draw,
            )

    def vcf(self) -> None:
        def choose(_: object) -> None:
            if path := self._choose("Export the Living", "living", VCF_KINDS):
                self._session.ask(
                    lambda timeline: (timeline.simulation.copy(), timeline.future.name),
                    lambda found: self._session.background(
                        lambda: write_vcf(*found, path), lambda _: self._written(path)
                    ),
                )

        self._session.ask(lambda timeline: check_vcf(timeline.simulation), choose)

    def tree_sequence(self) -> None:
        def choose(_: object) -> None:
            if path := self._choose("Export a Tree Sequence", "ancestry", TREE_SEQUENCE_KINDS):
                self._session.travel(
                    lambda timeline, progress: write_tree_sequence(timeline, path, progress),
                    lambda notices: self._written(path, *notices),
                )

        self._session.ask(lambda timeline: check_tree_sequence(timeline.simulation), choose)

    def tree(self) -> None:
        has_species = isinstance(self._session.world, HasSpecies)
        kinds = SPECIES_PHYLOGENY_KINDS if has_species else PHYLOGENY_KINDS
        if path := self._choose("Export the Phylogeny", "phylogeny", kinds):
            self._session.travel(
                lambda timeline, progress: write_phylogeny(timeline, path, progress),
                lambda notices: self._written(path, *notices),
            )

    def _choose(self, title: str, what: str, kinds: Mapping[str, str]) -> Path | None:
        session = self._session
        stem = f"{session.world.name} {session.frame.seed} {what}"
        session.hold(True)
        path = choose_save(self._window, title, stem, kinds)
        session.hold(False)
        return path

    def _write(self, path: Path, do: Callable[[], object]) -> None:
        with self._session.reporting_errors():
            do()
            self._written(path)

    def _written(self, path: Path, *notices: str) -> None:
        self._session.show_status(", but ".join([f"Exported {path.name}", *notices]))
