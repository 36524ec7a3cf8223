"""The form that an ornament takes. It comes from the marker, and no rule reads it."""

import numpy as np
from numpy.typing import NDArray

FORMS = ("fan", "train", "crest")
CREST, FAN, TRAIN = map(FORMS.index, ("crest", "fan", "train"))
BITS_A_FORM = 5
# Half of the bits count when they are set and half when they are clear, so the count wanders both
# ways from an all-zero marker.
_COUNTED_WHEN_CLEAR = np.uint64(0x3333_3333_3333_3333)


def ornament_forms(markers: NDArray[np.uint64]) -> NDArray[np.uint8]:
    """Return an index into FORMS for each marker.

    It changes once in every few steps of a count of bits. So the members of a species, whose
    markers are close, mostly share a form, and species that have drifted apart often do not.
    """
    return np.bitwise_count(markers ^ _COUNTED_WHEN_CLEAR) // BITS_A_FORM % len(FORMS)
