"""What a creature is doing, and the proportions that all the parts of its body share.

Lengths are in the units of `creature.svg`. The shoulders are near y = 0 and the rump at y = 20.
"""

from enum import IntEnum
from typing import NamedTuple

from ..look import HUNTER, Look
from .coats import colours
from .parts import at

DIETS = ("grazer", "scavenger", "hunter")
# By step of `fins`: how far a walker's body has gone towards that of a fish.
STREAMLINING = (0, 0, 0, 0.1, 0.32, 0.5, 0.85, 1)
# By step of `neck`. Up to 55, most who have one still live on low forage, and it is drawn stout.
NECK_LENGTHS = (0, 2.5, 5.5, 10, 26, 36, 45)
SHREW = -3  # the step of `size` at and below which it has paws, whiskers and round ears
FIRST_WING = 3  # the step of `wings` from which it has wings, and not flaps


class Pose(IntEnum):
    STAND = 0
    LEFT_STEP = 1  # also a stroke of the tail or a beat of the wings
    RIGHT_STEP = 2
    BITE = 3  # also for eating
    REST = 4
    CARCASS = 5
    BROWSE = 6


class Setting(IntEnum):
    """Where it is, from the lowest up."""

    UNDERWATER = 0
    WADING = 1
    GROUND = 2
    AIR = 3
    PORTRAIT = 4


class Stance(NamedTuple):
    pose: Pose = Pose.STAND
    setting: Setting = Setting.GROUND


class Build:
    """The measurements of one look in one stance. `trunk` and `head` place parts on those two."""

    def __init__(self, look: Look, stance: Stance) -> None:
        self.look, (self.pose, self.setting) = look, stance
        self.paint = colours(look.hue, look.coat, look.is_diploid)
        self.diet = DIETS[look.diet]
        self.stride = {Pose.LEFT_STEP: 1, Pose.RIGHT_STEP: -1}.get(self.pose, 0)
        self.sleek = STREAMLINING[look.fins]
        self.has_thick_tail, self.is_fish = self.sleek > 0.3, self.sleek > 0.5
        self.lankiness = NECK_LENGTHS[look.neck] / NECK_LENGTHS[-1]
        self.has_neck = look.neck > 2
        self.is_shaggy = look.fur >= 2 and not self.has_thick_tail
        self.is_curled_up = stance == (Pose.REST, Setting.GROUND) and not self.is_fish
        self.sway = 0 if self.setting is Setting.AIR else self.stride

        bulk = 1 + 0.055 * look.size - 0.05 * (look.speed - 1) + (0.1 if look.fur == 3 else 0)
        bulk *= 1.12 if look.diet == HUNTER and not self.is_shaggy else 1
        self.bulk = bulk * (1 - 0.035 * look.wings) * (1 - 0.12 * self.lankiness)
        self.flank = (11.4, 8.4, 7)[look.diet] * self.bulk + 1.8 * self.is_shaggy
        self.trunk = at(angle=3 * self.sway, wide=self.bulk, long=1)

        # Small animals have large heads, and a long neck carries a small one.
        head_size = (1.04, 1.08, 1.12)[look.diet] - 0.04 * look.size
        head_size *= (1 - 0.22 * self.lankiness) * (1 - 0.025 * look.wings) * (1 - 0.1 * self.sleek)
        length = NECK_LENGTHS[look.neck]
        if self.is_curled_up:
            self.nape, turn = complex(3 + 0.4 * length, -9 - 0.35 * length), 38 + 1.8 * length
        else:
            stretch = {Pose.BITE: 2, Pose.BROWSE: 3 + 0.1 * length}.get(self.pose, 0)
            ahead = 14.5 + look.diet / 2 + length + stretch
            # A long neck bends to one side in a portrait, and swings with each step.
            bend = 0.3 if self.setting is Setting.PORTRAIT else -0.06 * self.sway
            self.nape = complex(bend * length * self.lankiness, -ahead)
            turn = 2.6 * bend * length * self.lankiness - 4 * self.sway
        head_size *= 1.2 if self.pose is Pose.BROWSE else 1  # it is raised towards the viewer
        self.head = at(self.nape.real, self.nape.imag, turn, head_size)
