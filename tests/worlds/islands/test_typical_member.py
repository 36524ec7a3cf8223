"""The typical member of a diploid species, from which its portrait and description are made."""

from sandbox.kit.edits import Release, Remove

from .support import world


def test_it_has_the_commoner_looks_and_each_sex_s_own_mean_even_when_extinct():
    timeline = world(genetics="two sexes")
    genome = "ornament: 80\npreference: 40\nspots: S/s\ntail: t\neyes: E\nalways -> rest"
    timeline.edit(Release(genome, 10, (150, 150)))

    def check():
        run = timeline.simulation
        [species] = run.world.species_summaries(run.state, run.params)
        lines = set(species.genome.splitlines())
        assert {"ornament: 80", "preference: 40", "spots: S", "tail: t"} <= lines
        assert "eyes: e" not in lines
        assert "Males have a large fan, and females prefer" in species.sentence

    check()
    timeline.edit(Remove(tuple(timeline.simulation.state.creatures["id"].tolist())))
    check()
