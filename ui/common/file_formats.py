"""The file types that can be exported, and checks to make before an export starts."""

from collections.abc import Mapping
from pathlib import Path

from sandbox import SandboxError
from sandbox.analysis.descent.phylogeny import NEWICK_SUFFIXES
from sandbox.analysis.exports.tree_sequence import TREES_SUFFIX
from sandbox.analysis.exports.vcf import VCF_SUFFIX
from sandbox.util.files import check_suffix

TABLE_KINDS = {"Table": ".csv"}
FIGURE_KINDS = {"Picture": ".png", "Drawing": ".svg"} | TABLE_KINDS
PHYLOGENY_KINDS = {"Table of individuals": ".csv", "Newick tree of individuals": ".nwk"}
SPECIES_PHYLOGENY_KINDS = {"Newick tree of species": ".nwk", "Table of individuals": ".csv"}
VCF_KINDS = {"Variant Call Format": VCF_SUFFIX}
TREE_SEQUENCE_KINDS = {"Tree sequence": TREES_SUFFIX}
VIDEO_KINDS = {"Video": ".mp4", "Animation": ".gif"}
DEFAULT_FRAMES = 300
_TABLE_SUFFIXES = (".csv", ".txt", ".dat")
_MAX_FRAMES = {".mp4": 100_000, ".gif": 1_000}  # a GIF is held in memory until its last frame


def kind_of(path: Path, kinds: Mapping[str, str]) -> str:
    if path.suffix.lower() not in kinds.values():
        raise SandboxError(f"{path}: its name must end in {' or '.join(kinds.values())}")
    return path.suffix.lower()


def check_table_names(*paths: Path | None) -> None:
    for path in paths:
        check_suffix(path, *_TABLE_SUFFIXES)


def check_population_name(path: Path | None) -> None:
    try:
        check_suffix(path, *_TABLE_SUFFIXES, VCF_SUFFIX)
    except SandboxError as error:
        raise SandboxError(f"{error} for a table, or in {VCF_SUFFIX} for genotypes") from None


def check_phylogeny_name(path: Path | None) -> None:
    try:
        check_suffix(path, *_TABLE_SUFFIXES, *NEWICK_SUFFIXES, TREES_SUFFIX)
    except SandboxError as error:
        raise SandboxError(
            f"{error} for a table, or in .nwk for a Newick tree, "
            f"or in {TREES_SUFFIX} for a tree sequence"
        ) from None


def frame_spacing(path: Path, steps: int, every: int | None = None) -> int:
    """Choose the number of steps between a video's frames. Refuse a video that cannot be made."""
    suffix = kind_of(path, VIDEO_KINDS)
    ffmpeg()
    every = every or max(1, -(-steps // DEFAULT_FRAMES))
    if steps > every * (most := _MAX_FRAMES[suffix]):
        raise SandboxError(
            f"a {suffix} file is limited to {most:,} frames; take one every "
            f"{-(-steps // most):,} steps or more"
        )
    return every


def ffmpeg() -> str:
    try:
        import imageio_ffmpeg

        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except ImportError:
        raise SandboxError(
            "a video needs the video extra: pip install 'demiurge-sandbox[video]'"
        ) from None
    except RuntimeError:  # the extra is there without its own ffmpeg, as in the installer
        raise SandboxError(
            "a video needs the free program FFmpeg, from ffmpeg.org. Put it on the PATH, and "
            "start Demiurge again"
        ) from None
