"""Whether the allele S settles where theory says with malaria, and is rarer without it."""

import pandas as pd

from sandbox.engine.origin import checked_edit
from sandbox.lessons.variants import handout_of

from .support import Lesson, each_seed, scenario, tell

NEAR, NEARER = 0.1, 0.05


def frequency(run, turn):
    return run.run_to(turn).simulation.values()["blood_frequency"]


def frequencies(seed):
    """The frequency of S where each of a pupil's runs stops, and if malaria had gone on."""
    [ending] = (step for step in handout_of(scenario("sickle-cell")).lesson.steps if step.edits)
    run, lasting = Lesson("sickle-cell", seed), Lesson("sickle-cell", seed)
    params = run.simulation.params
    found = {"theory": params.malaria / (params.malaria + params.anaemia)}
    found["Malaria"] = frequency(run, run.stop)
    for edit in ending.edits:
        run.simulation.apply(checked_edit(run.simulation.world, edit))
    found["Malaria ends"] = frequency(run, ending.run_to)
    found["Malaria goes on"] = frequency(lasting, ending.run_to)
    for variant in ("No malaria", "Malaria, S starts common"):
        found[variant] = frequency(Lesson("sickle-cell", seed, variant), run.stop)
    return found


def sickle_cell(options):
    runs = pd.DataFrame(each_seed(options, frequencies))
    for name in ("Malaria", "Malaria, S starts common", "No malaria"):
        gaps = (runs[name] - runs["theory"]).abs()
        tell(f"{name}, within {NEAR} of {runs['theory'][0]:g}", gaps <= NEAR, frequency=runs[name])
        tell(f"  within {NEARER}", gaps <= NEARER)
    tell("No malaria, lower than with it", runs["No malaria"] < runs["Malaria"])
    is_lower = runs["Malaria ends"] < runs[["Malaria", "Malaria goes on"]].min(axis=1)
    tell("Malaria ends, lower than before and than if it goes on", is_lower, S=runs["Malaria ends"])


STUDIES = {"sickle-cell": sickle_cell}
