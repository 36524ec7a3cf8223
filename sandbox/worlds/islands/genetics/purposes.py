"""The purposes of the draws from a young's key. A turn's draws use far larger numbers.

Stored runs depend on these, so a new one goes at the end.
"""

CROSSING, STEPS, MARKER, RULES, VARIATION, GAMETES, FLIPS, SURVIVAL, NAMED_ALLELES = range(9)
