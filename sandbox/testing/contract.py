"""What every world must do, as tests."""

import json
import pickle
import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import signature
from pathlib import Path

import numpy as np
import pytest

from .. import SandboxError, score, start, sweep
from ..catalog import LISTINGS, load_world
from ..engine.origin import Origin
from ..engine.timeline import Timeline
from ..kit.capabilities import Editable, HasKnockouts, HasPreview, HasSpecies
from ..kit.edits import Edit, Release, Remove, Reseed, Rewrite, Track
from ..kit.params import Value, changed, parameters
from ..kit.simple_view import SimpleView
from ..storage import savefile
from ..storage.document import Document
from ..storage.sources import launch, open_source, origin_of
from .futures_model import FuturesModel

_UNKNOWN_ID = 10**9


@dataclass(frozen=True)
class Samples:
    """The parameters, genome and edits with which the contract tests run a world."""

    world: str  # its name; it must be installed
    params: Mapping[str, Value] = field(default_factory=dict)  # for a small, quick run
    steps: int = 20  # at least 4
    genome: str | None = None  # to release; by default, the first founder's
    edits: tuple[Edit, ...] = (Reseed(7),)  # that it takes at any step
    bad_edits: tuple[Edit, ...] = (Remove((_UNKNOWN_ID,)),)  # that it refuses


class WorldContract:
    """The tests for one world. Subclass it with a name that begins `Test`, and set `samples`."""

    samples: Samples

    def _begin(self, seed: int = 1) -> Timeline:
        return open_source(self.samples.world, seed, self.samples.params)

    def _edited(self) -> Timeline:
        timeline = self._begin()
        for edit in self.samples.edits:
            _play(timeline, self.samples.steps // len(self.samples.edits) + 1).edit(edit)
        return timeline

    def _genome(self) -> str:
        if self.samples.genome is not None:
            return self.samples.genome
        simulation = self._begin().simulation
        return simulation.world.genome.text(simulation.population().genomes[0])

    def _is_editable(self) -> bool:
        return isinstance(load_world(self.samples.world), Editable)

    def test_the_same_seed_gives_the_same_run_and_another_does_not(self) -> None:
        one, same, other = (
            _digest(_play(self._begin(seed), self.samples.steps)) for seed in (1, 1, 2)
        )
        assert one == same != other

    def test_cutting_a_run_into_calls_changes_nothing(self) -> None:
        whole, cut = _play(self._begin(), self.samples.steps), self._begin()
        while cut.step < whole.step:
            cut.stride(min(1 + cut.step % 3, whole.step - cut.step))
        assert _digest(cut) == _digest(whole)
        assert cut.events == whole.events
        _assert_same_history(cut, whole)

    def test_the_last_row_reported_is_what_is_measured(self) -> None:
        timeline = self._begin()
        for step_result in timeline.play(self.samples.steps):
            assert step_result.rows is not None
            np.testing.assert_array_equal(
                step_result.rows.values[-1], timeline.simulation.measure().values[0]
            )

    def test_births_and_deaths_account_for_the_living(self) -> None:
        timeline = self._edited()
        living, lineage = timeline.simulation.population(), timeline.run_log.lineage
        assert not lineage.deaths(living.ids.tolist(), timeline.moment.tick)
        assert len(lineage) - len(lineage.deaths(range(1, 10**6), 2**60)) == len(living.ids)
        for id, genome in zip(living.ids.tolist(), living.genomes, strict=True):
            assert lineage.ancestry(id)[-1].genome == genome

    def test_a_reopened_save_goes_on_as_the_unbroken_run_does(self) -> None:
        unbroken = self._edited()
        for youngest in unbroken.simulation.living()[-1:].tolist():
            unbroken.edit(Track("line", individual=youngest))
        opened = _reopened(unbroken)
        assert _digest(_play(opened, self.samples.steps)) == _digest(
            _play(unbroken, self.samples.steps)
        )
        assert opened.events == unbroken.events
        _assert_same_history(opened, unbroken)

    def test_a_copy_saves_as_the_run_did_however_the_run_goes_on(self) -> None:
        timeline = self._edited()
        copy, saved = timeline.copy(), savefile.encode(Document(timeline))
        timeline.seek(1)
        timeline.edit(Reseed(5))
        _play(timeline, self.samples.steps)
        assert savefile.encode(Document(copy)) == saved

    def test_a_save_keeps_the_descent_of_the_living(self) -> None:
        unbroken = self._edited()
        opened = _reopened(unbroken)
        for id in unbroken.simulation.living().tolist()[:20]:
            then, now = (each.run_log.lineage.ancestry(id) for each in (unbroken, opened))
            assert [(each.id, each.genome) for each in now] == [
                (each.id, each.genome) for each in then
            ]

    def test_a_run_with_everyone_removed_still_saves_and_goes_on(self) -> None:
        if not self._is_editable():
            pytest.skip("the world is not Editable")
        timeline = _play(self._begin(), 3)
        before = timeline.simulation.living()
        try:
            timeline.edit(Remove(tuple(before.tolist())))
        except SandboxError:  # a world may need a few to breed from
            timeline.edit(Remove((int(before[0]),)))
        assert before[0] not in timeline.simulation.living()
        assert _digest(_play(_reopened(timeline), 5)) == _digest(_play(timeline, 5))

    def test_replaying_a_saves_origin_and_journal_gives_its_digest(self) -> None:
        saved = _play(self._edited(), 3)
        opened = _reopened(saved)
        replay = Timeline.begin(opened.origin)
        for group in opened.journal:
            _play(replay, group.step - replay.step).edit(*group.edits)
        assert _digest(_play(replay, saved.step - replay.step)) == _digest(saved)

    def test_a_save_laid_out_anew_gives_the_same_run(self, tmp_path: Path) -> None:
        timeline = self._edited()
        text = json.dumps(json.loads(savefile.encode(Document(timeline))), indent=3, sort_keys=True)
        (tmp_path / "w.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
        document = savefile.load(tmp_path / "w.json")
        assert not document.notice
        opened = document.timeline
        opened.seek(0)
        assert _digest(opened) == _digest(self._begin())

    def test_changing_any_saved_field_changes_the_digest_or_is_refused(self) -> None:
        timeline = self._edited()
        text, accepted = savefile.encode(Document(timeline)), 0
        for *path, last in _fields(json.loads(text)["state"], ("state",)):
            file = holder = json.loads(text)
            for key in path:
                holder = holder[key]
            old = holder[last]
            holder[last] = not old if isinstance(old, bool) else old + type(old)(1)
            try:
                document = savefile.decode(json.dumps(file))
            except SandboxError:
                continue
            opened = document.timeline
            accepted += 1
            assert _digest(opened) != _digest(timeline), (*path, last)
            assert "edited by hand" in document.notice
            _play(opened, 2)
        assert accepted

    def test_watching_changes_nothing(self) -> None:
        watched, plain = self._begin(), _play(self._begin(), 8)
        while watched.step < plain.step:
            simulation, world = watched.simulation, watched.world
            here = (simulation.state, simulation.params)
            world.view(*here)
            world.setup(*here)
            simulation.snapshot()
            for id in simulation.living()[:5].tolist():
                inspection = world.inspect(*here, id)
                assert inspection and inspection.genome is not None
                if isinstance(world, HasKnockouts):
                    world.knockouts(*here, inspection.genome)
            if isinstance(world, HasSpecies):
                names, history = world.species_table(*here)["name"], world.species_history(*here)
                assert list(history.names) == names.tolist()
                rows = len(history.colours) if history.major is None else len(history.major) + 1
                assert history.counts.shape == (rows, len(history.steps))
            copy = simulation.copy()
            if isinstance(world, HasPreview):
                world.preview_step(copy.state, copy.params, copy.rng)
            watched.stride(1)
        assert _digest(watched) == _digest(plain)

    def test_a_refused_edit_changes_nothing(self) -> None:
        timeline = _play(self._begin(), 5)
        timeline.seek(2)
        before = _digest(timeline), timeline.end, timeline.events
        release = [Release(self._genome())] if self._is_editable() else []
        for edit in self.samples.bad_edits:
            with pytest.raises(SandboxError):
                timeline.edit(Reseed(9), *release, edit)
            assert (_digest(timeline), timeline.end, timeline.events) == before

    def test_a_genome_survives_text_and_back(self) -> None:
        timeline = _play(self._begin(), self.samples.steps)
        form = timeline.world.genome
        for genome in timeline.simulation.population().genomes:
            typed = "\ufeff# kept\r\n\r\n" + form.text(genome).replace("\n", "  \r\n")
            assert form.parse(typed) == genome

    def test_a_rewritten_individual_goes_on_as_its_own_child(self) -> None:
        if not self._is_editable():
            pytest.skip("the world is not Editable")
        timeline = _play(self._begin(), 2)
        old = int(timeline.simulation.living()[0])
        [report] = timeline.edit(Rewrite(old, self._genome())).reports
        assert report.births["parent"].tolist() == [old]
        assert old not in timeline.simulation.living()

    def test_the_present_set_up_starts_with_any_seed(self) -> None:
        simulation = self._edited().simulation
        setup = simulation.world.setup(simulation.state, simulation.params)
        timeline = _play(launch(origin_of(self.samples.world, setup), seed=77), 1)
        assert timeline.step == 1 or timeline.simulation.ending

    def test_the_present_set_up_keeps_the_parameters(self) -> None:
        simulation = _play(self._begin(), 2).simulation
        setup = simulation.world.setup(simulation.state, simulation.params)
        assert changed(simulation.params).keys() <= setup.params.keys()

    def test_a_layout_is_never_passed_over(self) -> None:
        with pytest.raises(SandboxError):
            launch(Origin(self.samples.world, layout="no such layout"), seed=1)

    def test_every_parameter_can_be_given_as_a_keyword(self) -> None:
        taken = {key for each in (start, score, sweep) for key in signature(each).parameters}
        assert not taken & set(parameters(load_world(self.samples.world).params))

    def test_no_parameter_shares_a_name_with_a_metric(self) -> None:
        world = load_world(self.samples.world)
        assert not {metric.name for metric in world.metrics} & set(parameters(world.params))

    def test_each_parameters_extremes_run_or_clash_with_another(self) -> None:
        ran = tried = 0
        for parameter in parameters(load_world(self.samples.world).params).values():
            extremes = (False, True) if parameter.kind is bool else (parameter.low, parameter.high)
            for value in parameter.choices or extremes:
                tried += 1
                try:
                    timeline = launch(
                        Origin(self.samples.world),
                        1,
                        {**self.samples.params, parameter.name: value},
                    )
                except SandboxError as error:
                    assert f"{parameter.name} must be {parameter.allowed}" not in str(error)
                    continue
                ran += 1
                assert not np.isinf(_play(timeline, 2).history.values).any(), parameter.name
        assert ran >= 0.7 * tried

    @pytest.mark.parametrize("seed", [1, 2, 3])
    def test_any_mix_of_steps_edits_and_rewinds_lands_on_the_plain_replay(self, seed: int) -> None:
        """Fork, switch, delete, undo and reopen at random, and compare with runs that only edit."""
        dice, model = random.Random(seed), FuturesModel(self._begin(seed))
        acts = ["play", "play", "edit", "edit", "seek", "undo", "redo", "reopen", "between edits"]
        acts += ["seek", "switch", "delete"]
        # Chance alone might never give these orders, so every run begins with them.
        opening = ["play", "edit", "edit", "play", "between edits", "reopen", "play"]
        opening += ["undo", "undo", "reopen", "redo", "reopen", "redo", "between edits", "edit"]
        opening += ["play", "undo", "reopen", "redo", "switch", "seek", "edit", "delete"]
        for act in [*opening, *dice.choices(acts, k=20)]:
            self._act(model, act, dice)
            model.check()
            self._assert_is_plain_run(model, seed)
        model.timeline = _reopened(model.timeline)
        for name in model.futures:
            model.switch(name)
            self._assert_is_plain_run(model, seed)

    def _act(self, model: FuturesModel, act: str, dice: random.Random) -> None:
        future, names = model.future, list(model.futures)
        match act:
            case "play" if not model.timeline.simulation.ending:
                model.play(dice.randint(1, self.samples.steps // 4))
            case "edit":
                with suppress(SandboxError):
                    model.edit(dice.choice([*self.samples.edits, Reseed(dice.randrange(99))]))
            case "seek":
                model.seek(dice.randint(0, future.end))
            case "between edits" if future.edits:
                model.go_before_edit(dice.randrange(len(future.edits)))
            case "undo" if model.moment.edit_groups:
                model.undo()
            case "redo" if model.redos:
                model.redo()
            case "switch":
                model.switch(dice.choice(names))
            case "delete" if len(names) > 1:
                model.delete(dice.choice(names), then_undo=dice.random() < 0.5)
            case "reopen":
                model.timeline = _reopened(model.timeline)

    def _assert_is_plain_run(self, model: FuturesModel, seed: int) -> None:
        timeline, plain, (step, made) = model.timeline, self._begin(seed), model.moment
        for at, edit in model.future.edits[:made]:
            _play(plain, at - plain.step).edit(edit)
        _play(plain, step - plain.step)
        assert _digest(timeline) == _digest(plain)
        assert timeline.events == plain.events
        _assert_same_history(timeline, plain)
        np.testing.assert_array_equal(timeline.history.sums(), plain.history.sums())
        if isinstance(world := plain.world, HasSpecies):
            simulations = timeline.simulation, plain.simulation
            ours, theirs = (world.species_table(each.state, each.params) for each in simulations)
            np.testing.assert_equal(ours, theirs)
        for id in plain.simulation.living()[-2:].tolist():
            lines = (each.run_log.lineage.ancestry(id) for each in (timeline, plain))
            assert len({tuple((one.id, one.genome) for one in line) for line in lines}) == 1

    def test_a_view_is_a_copy_that_the_scene_can_draw(self) -> None:
        timeline = self._begin()
        view = timeline.world.view(timeline.simulation.state, timeline.simulation.params)
        assert isinstance(view, SimpleView) or not LISTINGS[self.samples.world].plugin
        population = timeline.simulation.population()
        parts = (population.ids, population.genomes.genes, dict(population.columns), view)
        before = pickle.dumps(parts)
        _play(timeline, self.samples.steps)
        assert pickle.dumps(parts) == before

    def test_the_population_is_in_order_of_id(self) -> None:
        simulation = self._edited().simulation
        population = simulation.population()
        assert (np.diff(population.ids, prepend=0) > 0).all()
        np.testing.assert_array_equal(simulation.living(), population.ids)
        assert len(population.genomes) == len(population.ids)
        assert all(len(column) == len(population.ids) for column in population.columns.values())

    def test_each_birth_and_death_has_a_listed_operator_or_cause(self) -> None:
        timeline = self._begin()
        for step_result in timeline.play(self.samples.steps):
            for report in step_result.reports:
                assert set(report.births["operator"]) <= set(range(len(timeline.world.operators)))
                assert set(report.deaths["cause"]) <= set(range(len(timeline.world.causes)))

    def test_the_plots_read_only_the_worlds_metrics(self) -> None:
        world = load_world(self.samples.world)
        names = {"step", *(metric.name for metric in world.metrics)}
        assert world.plots
        assert {name for plot in world.plots for name in plot.metrics} <= names


def _play(timeline: Timeline, steps: int) -> Timeline:
    for _ in timeline.play(steps):
        pass
    return timeline


def _digest(timeline: Timeline) -> str:
    return timeline.simulation.digest()


def _reopened(timeline: Timeline) -> Timeline:
    document = savefile.decode(savefile.encode(Document(timeline)))
    assert not document.notice
    return document.timeline


def _assert_same_history(one: Timeline, other: Timeline) -> None:
    assert one.history.names == other.history.names
    np.testing.assert_array_equal(one.history.steps, other.history.steps)
    np.testing.assert_array_equal(one.history.values, other.history.values)


def _fields(value: object, path: tuple[str | int, ...]) -> Iterator[tuple[str | int, ...]]:
    """The path to each number, switch and text in a save's state, taking a list's first item."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _fields(each, (*path, key))
    elif isinstance(value, list):
        yield from _fields(value[0], (*path, 0)) if value else ()
    elif value is not None:
        yield path
