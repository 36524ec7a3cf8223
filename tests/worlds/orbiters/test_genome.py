import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.errors import SandboxError
from sandbox.worlds.orbiters.genome import FORM, read_genes

from .support import Bench


@pytest.mark.parametrize(
    "text",
    [
        "526 464 -5.076 1e-3",
        "\ufeff# a Wave\r\n\r\n  526.0\t464  −5.076 1E-3 # narrow\r\n",
        "526,464,-5.076,0.001",
        "526, 464, -5.076, 0.001,",
        "526 , 464 , -5.076 , 0.001",
        "526;464;-5.076;0.001;;",
        "526\n464\n-5.076\n0.001",
    ],
)
def test_a_genome_reads_as_people_type_it(text):
    assert read_genes(text) == (526, 464, -5.076, 0.001)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: .* x is missing"),
        ("\n526 464", "line 2: .* angle is missing"),
        ("526 464 1 1\n7", "line 2: .* '7' is one too many"),
        ("526 464 north", "angle must be a number, not 'north'"),
        ("526 464 5,076", "write decimals with a point"),
        ("526\n464\n5,076", "line 3: .* write decimals with a point"),
        ("526 464 nan", "angle must be a finite number"),
        ("526 1e999 0", "y must be a finite number"),
        ("801 464 0", "x must be from 0 to 800"),
        ("526 464 0 -1", "spread must be from 0 to 10"),
        ("250 210 0", r"a launch at \(250, 210\) would be inside body 0"),
    ],
)
def test_a_bad_genome_is_told_why(text, message):
    with pytest.raises(SandboxError, match=message):
        Bench(waves=2, orbiters=1).score(text)


@given(st.floats(0, 800), st.floats(0, 600), st.floats(-1e300, 1e300), st.floats(0, 10))
def test_text_keeps_every_bit(x, y, angle, spread):
    genome = struct.pack("=4d", x, y, angle + 0.0, spread)
    assert FORM.parse(FORM.text(genome)) == genome
