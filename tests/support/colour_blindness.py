"""How colours look to someone with red-green colour blindness.

The matrices are those for full severity in Machado, Oliveira and Fernandes (2009), "A
physiologically-based model for simulation of color vision deficiency". They act on linear RGB.
"""

import numpy as np

KINDS = {
    "deuteranopia": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ],
    "protanopia": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
}


def as_seen(colours, kind):
    """Convert sRGB colours from 0 to 255, with red, green and blue along the last axis."""
    shares = np.asarray(colours) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    seen = np.clip(linear @ np.transpose(KINDS[kind]), 0, 1)
    shares = np.where(seen <= 0.0031308, 12.92 * seen, 1.055 * seen ** (1 / 2.4) - 0.055)
    return np.rint(255 * shares).astype(np.uint8)
