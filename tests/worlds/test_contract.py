"""The contract suite on our worlds. Each has its examples in `tests/worlds/<name>/samples.py`."""

from importlib import import_module

import pytest

from sandbox.catalog import LISTINGS, load_world
from sandbox.testing import Samples, WorldContract


class TestContract(WorldContract):
    @pytest.fixture(autouse=True, params=LISTINGS)
    def world(self, request):
        own = import_module(f"tests.worlds.{request.param}.samples")
        self.samples = Samples(
            request.param, own.PARAMS, own.STEPS, own.GENOME, own.EDITS, own.BAD_EDITS
        )

    def test_our_own_genomes_may_be_typed_in_either_case(self):
        form = load_world(self.samples.world).genome
        for genome in self._edited().simulation.population().genomes:
            assert form.parse(form.text(genome).swapcase()) == genome
