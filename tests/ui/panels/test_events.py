import numpy as np
import pytest

import sandbox
from sandbox.storage.sources import open_source
from tests.support.panels import youngest
from tests.support.window import asked, digest, run_to, until


def arm(panels, add):
    add.click()
    asked(panels.session)


def events_of(source, steps):
    timeline = open_source(source, 1)
    list(timeline.play(steps))
    return timeline.events


def test_the_run_pauses_at_each_event_of_a_kind(panels, show):
    session, rules = show("biots"), panels.pause_rules_dialog
    rules.begin()
    rules.kind.setCurrentText("record")
    arm(panels, rules.add_event)
    steps = sorted({event.step for event in events_of("biots", 800) if event.kind == "record"})
    for step in steps[:2]:
        run_to(session, 800)
        assert session.frame.step == step
    rules.list.setCurrentRow(0)
    rules.remove.click()
    run_to(session, 800)
    assert session.frame.step == 800


@pytest.mark.parametrize("rising", [True, False])
def test_the_run_pauses_where_a_metric_passes_a_value_and_again_on_replay(panels, show, rising):
    run = sandbox.start("biots", 1)
    run.advance(1_500)
    there = run.history["biots"] >= 120 if rising else run.history["biots"] <= 120
    step = int(np.flatnonzero(there[1:] & ~there[:-1])[0]) + 1
    session, rules = show("biots"), panels.pause_rules_dialog
    rules.begin()
    rules.measure.setCurrentText("Biots")
    rules.way.setCurrentIndex(0 if rising else 1)
    rules.value.setValue(120)
    arm(panels, rules.add_metric)
    run.seek(step)
    for _ in range(2):
        run_to(session, 1_500)
        assert (session.frame.step, digest(session)) == (step, run.digest)
        session.seek(step - 1)
        asked(session)


def test_the_run_pauses_at_the_birth_that_brings_a_rule(panels, show):
    timeline = open_source("biots", 1)
    parts = timeline.world.genome.parts
    known = {part for genome in timeline.simulation.population().genomes for part in parts(genome)}
    while not (
        new := [
            (id, part)
            for living in [timeline.simulation.population()]
            for id, genome in zip(living.ids.tolist(), living.genomes, strict=True)
            for part in parts(genome)
            if part not in known
        ]
    ):
        timeline.stride(1)
    (id, rule), session, rules = new[0], show("biots"), panels.pause_rules_dialog
    rules.begin()
    rules.rule.setText("hot -> fly")
    arm(panels, rules.add_rule)
    assert "nknown action 'fly'" in rules.problem.text()
    rules.rule.setText(rule.upper())
    arm(panels, rules.add_rule)
    run_to(session, 2_000)
    until(lambda: session.selection.id)
    assert (session.frame.step, session.selection.id, rules.list.count()) == (timeline.step, id, 1)


def test_a_line_and_a_rule_are_tracked_and_untracked(panels, show):
    session, panel = show("biots"), panels.tracking

    def track(name, rule=None):
        panel.begin()
        asked(session)
        if rule:
            panel.of_rule.setChecked(True)
            panel.rule.setEditText(rule)
        panel.name.setText(name)
        panel.go.click()
        asked(session)
        asked(session)

    session.selection.select(youngest(session))
    track("line & co")
    track("foxes", "species: fox")
    assert session.frame.metrics["line & co"] == 1
    assert session.frame.metrics["foxes"] == session.frame.metrics["fox"] > 0
    track("fox")
    assert "is taken" in panel.problem.text()
    panel.menu.aboutToShow.emit()
    panel.menu.actions()[0].trigger()
    until(lambda: "line & co" not in session.frame.metrics)
    assert "foxes" in session.frame.metrics
