import numpy as np
import pytest

from sandbox.ui.common.sprites import ALPHA, pixels_of
from sandbox.ui.worlds.islands.creature import Pose, image, portrait
from sandbox.ui.worlds.islands.look import looks

pytestmark = pytest.mark.usefixtures("qapp")


def pixels(picture):
    return pixels_of(picture).copy()


def drawn(pose=Pose.STAND, **genes):
    return pixels(image(looks(**genes)[0], 2, pose))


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
    hunter, grazer = extent(carnivory=60), extent(carnivory=10)
    assert hunter[0] / hunter[1] > 1.3 * grazer[0] / grazer[1]


def test_length_goes_with_the_square_root_of_size():
    assert extent(size=280)[0] / extent(size=70)[0] == pytest.approx(2, rel=0.1)


@pytest.mark.parametrize("carnivory", [0, 45, 100])
@pytest.mark.parametrize("size", [30, 300])
def test_no_extreme_creature_is_clipped(size, carnivory):
    longest = 0xAAAA_AAAA_AAAA_AAAA
    (look,) = looks(size=size, carnivory=carnivory, speed=300, fur=100, jaw=100, marker=longest)
    for pose in Pose:
        for picture in (image(look, 2, pose), image(look, 2, pose, 90), portrait(look, 96, pose)):
            alpha = pixels(picture)[..., ALPHA]
            assert max(alpha[[0, -1]].max(), alpha[:, [0, -1]].max()) < 40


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
