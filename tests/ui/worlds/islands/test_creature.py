import numpy as np
import pytest

from sandbox.ui.common.sprites import ALPHA, pixels_of
from sandbox.ui.worlds.islands.anatomy.build import Pose, Stance
from sandbox.ui.worlds.islands.creature import image
from sandbox.ui.worlds.islands.look import looks

pytestmark = pytest.mark.usefixtures("qapp")


def pixels(picture):
    return pixels_of(picture).copy()


def drawn(pose=Pose.STAND, **genes):
    return pixels(image(looks(**genes)[0], 2, Stance(pose)))


def extent(**genes):
    solid = drawn(**genes)[..., ALPHA] > 240
    return solid.any(axis=1).sum(), solid.any(axis=0).sum()


@pytest.mark.parametrize(
    "gene", ["size", "speed", "sight", "carnivory", "fur", "jaw", "coat", "armour", "hue"]
)
def test_each_gene_shows(gene):
    assert not np.array_equal(drawn(**{gene: 30}), drawn(**{gene: 100}))


def test_each_pose_differs():
    assert len({drawn(pose).tobytes() for pose in Pose}) == len(Pose)


def test_a_hunter_is_longer_and_leaner_than_a_grazer():
    def leanness(carnivory):
        solid = drawn(carnivory=carnivory)[..., ALPHA] > 240
        return solid.any(axis=1).sum() / solid[len(solid) // 2 + 6].sum()  # by its waist

    assert leanness(60) > 2 * leanness(10)


def test_length_goes_with_the_square_root_of_size():
    assert extent(size=280)[0] / extent(size=70)[0] == pytest.approx(2, rel=0.1)


def test_one_flipped_bit_moves_one_marking_one_step_at_most():
    for marker in np.random.default_rng(0).integers(0, 2**64, 20, dtype=np.uint64).tolist():
        children = looks(marker=[marker ^ 1 << bit for bit in range(64)])
        assert np.abs(np.subtract(children, looks(marker=marker))).sum(axis=1).max() <= 1


def test_a_marker_reads_the_same_signed_or_unsigned():
    markers = np.random.default_rng(0).integers(0, 2**64, 50, dtype=np.uint64)
    assert looks(marker=markers) == looks(marker=markers.view(np.int64))
    assert len(set(looks(marker=markers))) > 10


def test_no_creatures_have_no_looks():
    assert looks(size=np.empty(0), marker=np.empty(0, np.uint64)) == []
