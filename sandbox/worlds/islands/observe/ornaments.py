"""The form that an ornament takes. It comes from the marker, and no rule reads it."""

import numpy as np
from numpy.typing import NDArray

FORMS = ("crest", "fan", "train")
CREST, FAN, TRAIN = range(len(FORMS))


def ornament_forms(markers: NDArray[np.uint64]) -> NDArray[np.uint8]:
    """Return an index into FORMS for each marker, from the place of its lowest set bit.

    Close markers mostly share that bit. So most members of a species have one form, and species
    that have drifted apart often have different ones.
    """
    return np.bitwise_count(~markers & np.subtract(markers, np.uint64(1))) % len(FORMS)
