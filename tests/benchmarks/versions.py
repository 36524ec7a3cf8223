"""Lay out any checkout or commit of Demiurge as pip would, so that two can be timed alike."""

import compileall
import shutil
import subprocess
import tomllib
from pathlib import Path

HERE = Path(__file__).parents[2]


def installed(version, folder):
    """Copy the packages of a checkout or a commit, with bytecode. Gives their PYTHONPATH."""
    source, site = Path(version), folder / "site"
    folder.mkdir()
    if not (source / "pyproject.toml").is_file():
        archive, source = folder / "source.zip", folder / "source"
        if subprocess.run(["git", "-C", HERE, "archive", "-o", archive, version]).returncode:
            raise LookupError(f"{version} is neither a checkout nor a commit of this repository")
        shutil.unpack_archive(archive, source)
    project = tomllib.loads((source / "pyproject.toml").read_text(encoding="utf-8"))
    for package, path in project["tool"]["setuptools"]["package-dir"].items():
        target = site.joinpath(*package.split("."))
        shutil.copytree(source / path, target, ignore=shutil.ignore_patterns("__pycache__"))
    compileall.compile_dir(site, quiet=1)
    return site
