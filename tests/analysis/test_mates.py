"""The partner that is offered for a cross."""

from sandbox.analysis.genomes.mates import Mates
from sandbox.worlds.islands.model.loci import LOCI, TAIL
from tests.worlds.islands.support import put, world


def test_a_carrier_that_shares_a_linked_defect_is_passed_over_if_there_is_another():
    timeline = world()

    def add(defect):
        return put(timeline, f"tail: T/t; defects: {defect}/none; always -> rest", 100, 100)

    def offered():
        return tuple(each.id for each in Mates(timeline.simulation).carriers([[LOCI[TAIL]]]))

    mother, relative = add(140), add(140)  # which is on the third chromosome, as tail is
    assert offered() == (mother, relative)
    stranger = add(141)
    assert offered() == (mother, stranger)
