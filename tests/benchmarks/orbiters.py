"""Flight against vectorised numpy, in particle-steps a second, on 600 random launches."""

import math
import time

import numpy as np

from sandbox.worlds.orbiters.flight import DT, fly, launches
from sandbox.worlds.orbiters.params import OrbitersParams
from sandbox.worlds.orbiters.presets import PRESETS
from sandbox.worlds.orbiters.scoring import course_of
from sandbox.worlds.orbiters.system import HEIGHT, WIDTH

BATCH = 600
SECONDS = 1.0
MARK = 5
SYSTEM = PRESETS["classic"]
COURSE = course_of(SYSTEM, OrbitersParams())


def random_launches(count, rng):
    x, y = np.transpose([SYSTEM.open_place(rng) for _ in range(count)])
    return launches(x, y, rng.random(count) * math.tau)


def fly_with_numpy(flights):
    """The same integration, all bodies at once, dropping each flight as it ends."""
    body_x, body_y, radius, gm = (
        COURSE.bodies[name][:, None] for name in COURSE.bodies.dtype.names
    )
    surface, strength = radius**2, gm * DT

    def kick(x, y):
        dx, dy = body_x - x, body_y - y
        squared = dx * dx + dy * dy
        pull = strength / (squared * np.sqrt(squared))
        return (pull * dx).sum(axis=0), (pull * dy).sum(axis=0), (squared > surface).all(axis=0)

    x, y = flights["x"].copy(), flights["y"].copy()
    kick_x, kick_y, _ = kick(x, y)
    vx = COURSE.speed * np.cos(flights["angle"]) + kick_x / 2
    vy = COURSE.speed * np.sin(flights["angle"]) + kick_y / 2
    steps, flying = np.full(len(flights), COURSE.max_steps), np.arange(len(flights))
    for step in range(1, COURSE.max_steps + 1):
        x += vx * DT
        y += vy * DT
        kick_x, kick_y, alive = kick(x, y)
        vx += kick_x
        vy += kick_y
        alive &= (x >= 0) & (x <= WIDTH) & (y >= 0) & (y <= HEIGHT)
        if not alive.all():
            steps[flying[~alive]] = step
            x, y, vx, vy, flying = x[alive], y[alive], vx[alive], vy[alive], flying[alive]
            if len(flying) == 0:
                break
    return steps


def _rate(steps_of):
    rng = np.random.default_rng(1)
    batches = [random_launches(BATCH, rng) for _ in range(5)]
    steps_of(batches[0])
    steps, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < SECONDS:
        steps += sum(int(steps_of(batch).sum()) for batch in batches)
    return steps / elapsed


def ours():
    return _rate(lambda batch: fly(batch, COURSE)["steps"])


def peer():
    batch = random_launches(BATCH, np.random.default_rng(1))
    alike = np.mean(fly(batch, COURSE)["steps"] == fly_with_numpy(batch))
    assert alike > 0.99, "the two do not fly the same flights"  # rounding may part a chaotic few
    return _rate(fly_with_numpy)
