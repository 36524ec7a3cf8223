"""The contract suite on our worlds. Each has its examples in `tests/worlds/<name>/samples.py`."""

from importlib import import_module

import pytest

from sandbox.catalog import LISTINGS, load_world
from sandbox.kit.ecosystem.genetics import HasGenetics
from sandbox.testing import Samples, WorldContract


class TestContract(WorldContract):
    @pytest.fixture(autouse=True, params=[*LISTINGS, "islands, haploid", "islands, two sexes"])
    def world(self, request):
        name, _, genetics = request.param.partition(", ")
        own = import_module(f"tests.worlds.{name}.samples")
        params = own.PARAMS | ({"genetics": genetics} if genetics else {})
        self.samples = Samples(name, params, own.STEPS, own.GENOME, own.EDITS, own.BAD_EDITS)

    def test_our_own_genomes_may_be_typed_in_either_case(self):
        """Only the letters of alleles have a meaning in their case, as in `morph: D/d`."""
        world = load_world(self.samples.world)
        form, loci = world.genome, world.loci if isinstance(world, HasGenetics) else ()
        lettered = {locus.name for locus in loci if locus.letters != locus.letters.upper()}

        def swapped(line):
            name, colon, value = line.partition(":")
            return name.swapcase() + colon + (value if name in lettered else value.swapcase())

        for genome in self._edited().simulation.population().genomes:
            assert form.parse("\n".join(map(swapped, form.text(genome).split("\n")))) == genome
