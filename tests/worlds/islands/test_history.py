import numpy as np
import pytest

from sandbox.storage.sources import open_source


@pytest.mark.parametrize(("year", "span"), [(1000, 25), (50, 50), (10, 50), (37, 75)])
def test_species_add_up_to_the_mean_population_of_each_period(year, span):
    small = {"map": "plain", "width": 640, "height": 480, "year_length": year}
    timeline = open_source("islands", 1, small)
    list(timeline.play(900))
    run, rows = timeline.simulation, timeline.history
    history = run.world.species_history(run.state, run.params)
    living = rows.values[:, rows.names.index("creatures")]
    total = history.counts.sum(axis=0)
    assert history.steps[[0, -1]].tolist() == [span // 2, 900]
    assert total[-1] == living[-1]
    assert history.bounds.tolist() == list(range(0, 901, span))
    assert total[:-1] == pytest.approx(np.reshape(living[:-1], (-1, span)).mean(axis=1))
