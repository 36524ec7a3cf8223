"""The Inspector of a selected group: how many they are, their traits, and what they die of."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sandbox.analysis.groups.summary import GroupSummary, summary_of
from sandbox.engine.timeline import Timeline
from sandbox.kit.traits import HasTraits
from sandbox.util.text import percent

from ...common import theme
from ...common.widgets import (
    STRETCH,
    action,
    column,
    holding,
    label,
    row,
    scrolling,
    show_text,
    tip,
    tool_button,
)
from ...plots.legend import format_number
from ...session.live_query import LiveQuery
from ...session.session import Session

MAX_SPECIES = 12


class GroupInspector(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.summary: GroupSummary | None = None
        self.title, self.count = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.fate, self.details = label(wrap=True), label(wrap=True)
        self.details.setTextFormat(Qt.TextFormat.RichText)
        show_all = action(
            self,
            "Show All",
            lambda: session.selection.select_group(None),
            help="Show all",
            icon="close",
        )
        header = row(self.title, tool_button(show_all), stretch=0)
        body = column(header, self.count, self.fate, self.details, STRETCH, margin=6, spacing=2)
        self.setLayout(column(scrolling(holding(body), "The selected group"), margin=1))
        self._live_query = LiveQuery(session, self, self._summary, self._show, every=0.5)
        session.selection.group_changed.connect(self._start)

    def _start(self) -> None:
        group = self._session.selection.group
        self.title.setText(group.title if group else "")
        self.count.clear()
        self.fate.hide()
        self.details.clear()
        self._live_query.again()

    def _summary(self, timeline: Timeline) -> GroupSummary | None:
        group = self._session.selection.group
        return summary_of(timeline, group, timeline.simulation.population()) if group else None

    def _show(self, summary: GroupSummary | None) -> None:
        self.summary = summary
        if not summary or summary.group != self._session.selection.group:
            return
        share = summary.count / max(1, summary.living)
        self.count.setText(f"{summary.count:,} alive, {percent(share)} of all {summary.living:,}")
        show_text(self.fate, _fate(summary))
        world = self._session.world
        traits = {each.name: each for each in world.traits} if isinstance(world, HasTraits) else {}
        shown = [traits[name] for name in summary.means if name in traits]
        notes = (f"{each.title}: {each.meaning}" for each in shown if each.label)
        self.details.setToolTip(tip("\n".join(notes)))
        parts = []
        rows: list[tuple[str, ...]]
        if summary.deaths:
            causes, since = summary.deaths
            total, step_name = sum(causes.values()), self._session.world.step_name
            rows = [(cause.capitalize(), f"{n / total:.0%}", "") for cause, n in causes.items()]
            period = f"since {step_name} {since:,}" if rows else "none on record"
            parts.append(_section(("Deaths", period), rows))
        if summary.count and summary.means:
            titles = {each.name: each.title for each in shown}
            rows = [
                (titles.get(name, name.capitalize()), *map(format_number, means))
                for name, means in summary.means.items()
            ]
            parts.append(_section(("Means", "these", "the rest"), rows))
        if len(summary.species) > 1:
            commonest = list(summary.species.items())[:MAX_SPECIES]
            rows = [(name, f"{count:,}", "") for name, count in commonest]
            if others := list(summary.species.values())[MAX_SPECIES:]:
                rows.append((f"{len(others):,} more", f"{sum(others):,}", ""))
            parts.append(_section((f"{len(summary.species):,} species", ""), rows))
        self.details.setText(f"<table width='100%'>{''.join(parts)}</table>")


def _fate(summary: GroupSummary) -> str:
    """Say how a tracked group has fared."""
    fate = f"{summary.fate}. {summary.reason}".strip() if summary.fate else ""
    if share := summary.ancestry:
        return f"Its founders hold {percent(share)} of the ancestry of the living. {fate}"
    return fate


def _section(heading: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    """Rows of a table with three columns."""
    muted, (title, *notes) = f"color: {theme.current().muted}", map(html.escape, heading)
    space, span = "padding-top: 8px", 3 - len(notes)
    cells = "".join(
        f"<td colspan={span} align=right style='{muted}; {space}'>{note}</td>" for note in notes
    )
    lines = [f"<tr><td style='{space}'><b>{title}</b></td>{cells}</tr>"]
    for name, first, second in ((*map(html.escape, each),) for each in rows):
        lines.append(
            f"<tr><td>{name}</td><td align=right>{first}</td>"
            f"<td align=right style='{muted}'>{second}</td></tr>"
        )
    return "".join(lines)
