from sandbox.kit.edits import Remove, SetParams
from sandbox.worlds.islands.editing.edits import Put
from tests.support.runs import play
from tests.worlds.islands.test_species import chain, marked


def merged_and_extinct():
    """A run with three species: the first lives, the second merged into it, and the third died."""
    timeline = chain(4, 1, 6)
    timeline.edit(Remove((5,)))
    play(timeline, 30).edit(SetParams({"breeding_distance": 20}))
    [report] = timeline.edit(Put(((50, 50),), (marked(64),))).reports
    play(timeline, 45).edit(Remove((int(report.births["id"][0]),)))
    return play(timeline, 25)
