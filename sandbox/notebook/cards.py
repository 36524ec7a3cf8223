"""A run and a sweep's results, as the HTML that a notebook shows for them."""

import html
import math
from collections import Counter
from collections.abc import Iterable, Sequence

from ..catalog import LISTINGS
from ..engine.simulation import Simulation
from ..kit.params import changed, typed
from ..lab.loaded_runs import LoadedRuns
from ..lab.summary import rounded
from ..util.text import counted, printable

MOST_SETTINGS = 40
METRICS_IN_A_ROW = 3


def run_card(simulation: Simulation) -> str:
    world = simulation.world
    title = f"{LISTINGS[world.name].title}, seed {simulation.seed}"
    params = ", ".join(f"{name}={typed(each)}" for name, each in changed(simulation.params).items())
    pairs = [(name, rounded(value) or "undefined") for name, value in simulation.values().items()]
    height = math.ceil(len(pairs) / METRICS_IN_A_ROW)
    rows = [[cell for pair in pairs[at::height] for cell in pair] for at in range(height)]
    heading = f"{title}, at {world.step_name} {simulation.step:,}"
    return _card(heading, [params, simulation.ending or ""], (), rows)


def results_card(loaded_runs: LoadedRuns) -> str:
    outcomes, labels = loaded_runs.outcomes, list(loaded_runs.labels().items())
    runs = Counter(each.setting for each in outcomes)
    finished = Counter(each.setting for each in outcomes if each.finished)
    failed = Counter(each.setting for each in outcomes if each.error)
    rows = [
        [f"{number}: {label}", *(f"{count[number]:,}" for count in (runs, finished, failed))]
        for number, label in labels[:MOST_SETTINGS]
    ]
    heading = f"{LISTINGS[loaded_runs.world.name].title}: {counted(len(outcomes), 'run')}"
    if loaded_runs.steps is not None:
        heading += f" of {counted(loaded_runs.steps, loaded_runs.world.step_name)}"
    notes = [f"Metrics: {', '.join(loaded_runs.metrics)}"]
    if loaded_runs.until:
        heading += f", or until {loaded_runs.until}"
    if loaded_runs.own_outcomes:
        notes.insert(0, f"Outcomes: {', '.join(loaded_runs.own_outcomes)}")
    if len(labels) > len(rows):
        notes.append(f"The first {len(rows)} of {len(labels):,} settings:")
    return _card(heading, notes, ("setting", "runs", "ended by itself", "failed"), rows)


def _card(
    heading: str, notes: Iterable[str], header: Sequence[str], rows: Iterable[Sequence[str]]
) -> str:
    head = f"<thead><tr>{_tagged('th', header)}</tr></thead>" if header else ""
    body = "".join(f"<tr>{_tagged('td', row)}</tr>" for row in rows)
    text = f"<p>{_tagged('strong', [heading])}</p>{_tagged('p', filter(None, notes))}"
    # These classes keep MathJax from reading a name with dollar signs as a formula.
    classes = "tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}">{text}<table>{head}<tbody>{body}</tbody></table></div>'


def _tagged(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{html.escape(printable(text))}</{tag}>" for text in texts)
