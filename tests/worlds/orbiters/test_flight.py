import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.worlds.orbiters.flight import DT, LANES, TARGET, fate_name, fly, launches, trace
from sandbox.worlds.orbiters.genome import read_genes
from sandbox.worlds.orbiters.params import OrbitersParams
from sandbox.worlds.orbiters.presets import PRESETS
from sandbox.worlds.orbiters.scoring import course_of
from sandbox.worlds.orbiters.system import Body, System, Target

from .support import Bench

# From an exact integration: the launch, where it is at t = 1, when it ends, and how.
CASES = [
    ("526.0 464.0 5.076", (511.28855688649, 359.6469414115709), 3.455869898807336, "body 0"),
    ("30.0 56.0 6.278", (140.71362506364943, 64.91349116193533), 3.7884764522201637, "body 2"),
    ("522.0 395.0 0.382", (573.8885158249055, 427.6740964595586), 3.119028240423343, "body 2"),
    ("282.0 152.0 5.626", (303.18428591030084, 173.6248175363647), 1.2934553836414242, "body 0"),
    (
        "117.0 110.0 4.389",
        (100.72930199500979, 29.048117344564425),
        1.4557185497726377,
        "out of bounds",
    ),
    ("365.0 228.0 5.975", (451.0087924463893, 208.155737145436), 1.706737006481298, "body 1"),
]


def course(system="classic", **params):
    return course_of(PRESETS.get(system, system), OrbitersParams(**params))


def random_launches(count, seed):
    x, y, turn = np.random.default_rng(seed).random((3, count))
    return launches(800 * x, 600 * y, math.tau * turn)


@pytest.mark.parametrize(("genome", "position", "end_time", "fate"), CASES)
def test_a_flight_agrees_with_an_exact_integration(genome, position, end_time, fate):
    score = Bench(waves=2).score(genome)
    assert score["fate"] == fate
    assert abs(score["steps"] - end_time / DT) <= 2
    path = trace(launches(*read_genes(genome)[:3]), course(), every=100, horizon=1_000).path(0)
    assert math.dist(path[1], position) <= 0.05


def test_a_flight_is_velocity_verlet_as_the_textbooks_write_it():
    bodies = course().bodies
    centres = np.column_stack([bodies["x"], bodies["y"]])

    def gravity(place):
        offsets = centres - place
        return (bodies["gm"] / np.linalg.norm(offsets, axis=1) ** 3) @ offsets

    place, velocity = np.array([526.0, 464.0]), 100 * np.array([math.cos(5.076), math.sin(5.076)])
    for _ in range(300):
        before = gravity(place)
        place = place + velocity * DT + before * DT**2 / 2
        velocity = velocity + (before + gravity(place)) * DT / 2
    path = trace(launches(526, 464, 5.076), course(), every=1, horizon=300).path(0)
    assert path[-1] == pytest.approx(place, abs=1e-8)


@settings(max_examples=25, deadline=None)
@given(
    st.integers(0, 2**32),
    st.integers(1, 3 * LANES),
    st.sampled_from(list(PRESETS)),
    st.sampled_from(["endurance", "artillery"]),
    st.integers(1, 9),
)
def test_alone_in_a_batch_or_traced_a_flight_is_the_same(seed, count, system, goal, every):
    flights, rules = random_launches(count, seed), course(system, goal=goal, max_steps=2_000)
    together = trace(flights, rules, every, horizon=2_000)
    assert fly(flights, rules).tobytes() == together.flights.tobytes()
    for index in range(count):
        alone = trace(flights[[index]], rules, 1, horizon=2_000)
        assert alone.flights.tobytes() == together.flights[[index]].tobytes()
        assert np.array_equal(alone.path(0)[:-1:every], together.path(index)[:-1])
        assert np.array_equal(alone.path(0)[-1], together.path(index)[-1])


def test_with_no_bodies_a_flight_is_straight():
    score = Bench(system="empty").score("100.5 300 0")
    assert (score["steps"], score["fate"]) == (700, "out of bounds")


def test_an_orbit_that_never_ends_stops_at_the_cap():
    bench = Bench(system="lone", waves=2, orbiters=1)
    score = bench.score(f"580 300 {math.pi / 2}")  # a circle: speed² = GM ÷ 180
    assert (score["steps"], score["fate"]) == (50_000, "cap")
    path = trace(launches(580, 300, math.pi / 2), course("lone"), 10, 50_000).path(0)
    assert np.hypot(*(path - (400, 300)).T) == pytest.approx(180, abs=0.01)


def test_a_crash_on_the_last_step_is_a_crash():
    steps = fly(launches(282, 152, 5.626), course())["steps"]
    fates = [fly(launches(282, 152, 5.626), course(max_steps=int(steps) - less)) for less in (0, 1)]
    assert [fate_name(int(flight["fate"])) for flight in fates] == ["body 0", "cap"]


def test_of_overlapping_bodies_the_first_is_hit():
    twins = System((Body(400, 300, 20, 0), Body(400, 300, 20, 0)), (0, 0), Target(0, 0))
    assert fly(launches(100, 300, 0), course(twins))["fate"] == 0


@pytest.mark.parametrize(("offset", "miss"), [(0.09, 0), (0.6, 0.5)])
def test_a_shot_cannot_step_over_a_small_target(offset, miss):
    field = System((), (0, 300), Target(405, 300 + offset, 0.1))
    flight = fly(launches(0, 300, 0), course(field, goal="artillery", speed=1_000))
    assert (flight["fate"] == TARGET) == (miss == 0)
    assert flight["miss"] == pytest.approx(miss)


def test_a_standstill_is_a_result():
    flight = fly(launches(640, 300, 0), course("empty", goal="artillery", speed=0, max_steps=9))
    assert (fate_name(int(flight["fate"])), flight["miss"]) == ("cap", pytest.approx(99.9))
