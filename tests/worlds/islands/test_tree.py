"""The records of species that are gone: whole, shared, and not read again by a turn or a view."""

from functools import cache

import numpy as np
import pytest

from sandbox.analysis.descent.tree_layout import lay_out_tree
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing.edits import Rename
from sandbox.worlds.islands.observe import history
from sandbox.worlds.islands.species import abundance
from sandbox.worlds.islands.species.tree import ClosedSpecies, SpeciesTree
from tests.support.runs import digest, play, reopened

FICKLE = {"width": 640, "height": 480, "map": "plain", "mutation_rate": 10}
FICKLE |= {"survey_every": 50, "species_surveys": 1, "species_members": 2}


def fickle():
    return _played().copy()


@cache
def _played():
    timeline = play(open_source("islands", 1, FICKLE), 2_500)
    tree = timeline.simulation.state.species
    assert len(tree) - len(tree.open) > 5
    return timeline


def first_closed(tree):
    return next(at for at in range(len(tree)) if at not in tree.open)


def test_closing_a_record_changes_no_digest(monkeypatch):
    monkeypatch.setattr(abundance, "MAX_PERIODS", 8)
    closing = _played.__wrapped__()
    assert digest(reopened(closing)) == digest(closing)
    monkeypatch.setattr(SpeciesTree, "close_ended", lambda tree, counts: None)
    assert digest(play(open_source("islands", 1, FICKLE), 2_500)) == digest(closing)


def test_a_copy_shares_the_closed_records_and_keeps_its_own_names():
    timeline = fickle()
    tree, copy = timeline.simulation.state.species, timeline.simulation.copy()
    before, gone = digest(timeline), first_closed(tree)
    assert copy.state.species.outlines[gone] is tree.outlines[gone]
    old = tree[gone].name
    timeline.edit(Rename(gone, "Dodo ineptus"))
    assert tree[gone].name == "Dodo ineptus" and tree.genus_sizes["Dodo"] == 1
    assert old not in tree.names
    play(timeline, 200)
    assert copy.digest() == before


def test_turns_frames_and_lists_expand_no_closed_record(monkeypatch):
    timeline = fickle()
    world, here = timeline.world, (timeline.simulation.state, timeline.simulation.params)
    long_gone = here[0].species.outlines[first_closed(here[0].species)]
    expanded, in_full = [], ClosedSpecies.in_full
    play(timeline, 2_500)
    monkeypatch.setattr(ClosedSpecies, "in_full", lambda it: expanded.append(it) or in_full(it))
    play(timeline, 500).simulation.packed()
    world.view(*here), world.species_history(*here), world.weigh(*here, timeline.events)
    summaries = world.species_summaries(*here)
    assert long_gone.name not in [each.name for each in expanded]
    assert summaries[first_closed(here[0].species)].sentence


def test_minor_species_share_a_row_of_the_history_and_stay_in_the_tree(monkeypatch):
    timeline = fickle()
    world, here = timeline.world, (timeline.simulation.state, timeline.simulation.params)
    whole = world.species_history(*here)
    monkeypatch.setattr(history, "MOST_ROWS", 4)
    few = world.species_history(*here)
    assert len(few.counts) == 5 and few.names == whole.names
    assert whole.counts[:, -1].argmax() in few.numbers
    np.testing.assert_array_equal(few.counts[:-1], whole.counts[few.numbers])
    assert few.counts.sum(axis=0) == pytest.approx(whole.counts.sum(axis=0))
    species, span = world.species_summaries(*here), (0, timeline.step)
    assert len(lay_out_tree(species, few, span).branches) > 5
