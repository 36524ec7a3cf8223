"""Make the first moment of a run from its origin."""

from ..catalog import load_world
from ..errors import blaming
from ..kit.params import override
from ..records.lineage import Lineage
from .challenge import Attempt
from .origin import AnyOrigin
from .run_log import RunLog
from .simulation import Simulation
from .standing import judge


def start_from(origin: AnyOrigin) -> tuple[Simulation, RunLog]:
    """Restore the origin's snapshot, or else create its world and make its edits of step 0."""
    world = load_world(origin.world)
    if origin.snapshot:
        simulation = Simulation.restore(world, origin.snapshot, origin.first_parent_lines)
        run_log = RunLog.begin(simulation)
        run_log.lineage.adopt_living(simulation.population(), simulation.step)
        return simulation, run_log
    assert origin.seed is not None
    params = override(world.params(), origin.params)
    simulation, founders = Simulation.create(world, params, origin.seed, origin.layout)
    simulation.first_parent_lines = origin.first_parent_lines
    lineage, events = Lineage(), list(founders.events)
    lineage.add(founders, edit_groups=0)
    preview = None
    for edit_group in origin.schedule:
        with blaming(f"the edit at step {edit_group.step:,}"):
            if edit_group.step == 0:
                for report in map(simulation.apply, edit_group.edits):
                    lineage.add(report, edit_groups=0)
                    events += report.events
                    if lineage.full:
                        lineage.prune([simulation.living()])
            else:
                # Report a mistake now, not an hour into the run.
                preview = preview or simulation.copy()
                for edit in edit_group.edits:
                    preview.check_ahead(edit)
    if challenge := origin.briefing.challenge:
        simulation.attempt = Attempt(challenge)
        events += judge(simulation)
    run_log = RunLog.begin(simulation)
    run_log.lineage = lineage
    run_log.log(simulation.still_true(events), edit_groups=0)
    return simulation, run_log
