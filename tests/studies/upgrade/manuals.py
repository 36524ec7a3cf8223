"""Run the examples of a release's manual with some version. Gather what they print and write."""

import csv
import gzip
import io
import json
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tomllib
from contextlib import contextmanager, nullcontext

from PIL import Image

from .version import DEMIURGE, HERE, install

MOST = {"--seeds": 3, "--steps": 10_000}  # of a sweep or an arena
WITHOUT_A_WINDOW = (
    "list",
    "params",
    "run",
    "sweep",
    "plot",
    "summary",
    "score",
    "arena",
    "compile",
)
# A page shows these files' text, and its commands then name them.
SHOWN = {"houses.md": "town.txt", "ice.md": "board.txt", "orbiters.md": "launch.txt"}
GENOMES = {
    "mine.genome": "species: emu\nfeel fruit -> eat fruit\nalways -> split\nalways -> move\n",
    "yours.genome": "species: emu\nfeel food -> eat food\nalways -> split\nalways -> crawl\n",
    "class-7b/a.genome": "size: 80\nalways -> split\nfeel food -> eat food\nalways -> move\n",
    "class-7b/b.genome": "size: 120\nalways -> split\nfeel food -> eat food\nalways -> move\n",
}


def pages(release):
    paths = [release.source / "README.md", *sorted(release.source.glob("docs/**/*.md"))]
    return {str(path.relative_to(release.source)): path.read_text("utf-8") for path in paths}


def blocks(text, language):
    found = re.findall(r"^ *```(\w*)\n(.*?)^ *```", text, re.S | re.M)
    return [block for kind, block in found if kind in language]


def commands(text):
    """The page's commands, in blocks and in sentences, but for those with a blank to fill in."""
    lines = [line for block in blocks(text, ("", "sh")) for line in block.splitlines()]
    lines += re.findall(r"`(demiurge [^`]+)`", text)
    for line in lines:
        words = shlex.split(re.split(r"  +", line.strip())[0]) if "demiurge" in line else []
        is_named_only = len(words) < 4 and words[1:2] in [[it] for it in WITHOUT_A_WINDOW[2:]]
        if words[:1] == ["demiurge"] and not is_named_only and not re.search("<|[A-Z]{3}", line):
            yield words[1:]


def shortened(words):
    def most(option, word):
        return str(min(int(word), MOST[option])) if option in MOST else word

    return [words[0], *map(most, words, words[1:])] if words[0] in ("sweep", "arena") else words


def prepare(folder, version, release, old_files):
    """Put in the folder what the examples take for granted. The release made the saves."""
    (folder / "class-7b").mkdir(parents=True)
    for name, text in GENOMES.items():
        (folder / name).write_text(text, "utf-8")
    for page, name in SHOWN.items():
        (folder / name).write_text(blocks(pages(release)[f"docs/{page}"], ("",))[1], "utf-8")
    (folder / "my-maze.txt").write_text("S...#\n.##.#\n.#...\n.#.#T\n", "utf-8")
    shutil.copytree(old_files / "classes/homework", folder / "homework")
    shutil.copy(old_files / "saves/biots.json", folder / "world.json")
    for block in blocks(pages(release).get("docs/plugin/README.md", ""), ("python", "toml")):
        if named := re.match(r"# ([\w/.]+)", block):
            (path := folder / "bugs-package" / named[1]).parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(block)


def results(version, release, folder, old_files):
    prepare(folder, version, release, old_files)
    found = {}

    def run(name, *arguments):
        before = _stamps(folder)
        done = version.python(*arguments, cwd=folder, check=False)
        written = [path for path, stamp in _stamps(folder).items() if before.get(path) != stamp]
        found[name] = {
            "error": f"status {done.returncode}: {done.stderr or done.stdout}"
            * bool(done.returncode),
            "printed": _printed(done.stdout),
            "files": {str(path.relative_to(folder)): _content(path) for path in written},
        }

    def demiurge(words):
        name = f"demiurge {shlex.join(words)}".strip()
        if name in found:
            return
        if words and words[0] in WITHOUT_A_WINDOW:
            with _cluster(version, folder) if "--scheduler" in words else nullcontext() as address:
                given = [address if word.startswith("tcp:") else word for word in shortened(words)]
                run(name, *DEMIURGE, *given)
            return
        if version is not release:
            run(f"the window of {name}", HERE.parent / "opened.py", *words)
        if source := words[words[:1] == ["open"] :]:  # the run that the window would show
            run(
                name,
                *DEMIURGE,
                "run",
                *source,
                *["--seed=1"] * (".json" not in name),
                "--steps=50",
                "--json",
            )

    for page, text in sorted(pages(release).items(), key=lambda each: "plugin" in each[0]):
        if page == "docs/plugin/README.md":
            for package in (release.source / "docs/plugin", folder / "bugs-package"):
                install(package, folder / "plugins")
            shutil.copy(release.source / "docs/plugin/test_wolves.py", folder)
            for test in ("test_wolves.py", "bugs-package/test_bugs.py"):
                run(f"pytest {test}", "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", test)
                found[f"pytest {test}"] = {"error": found[f"pytest {test}"]["error"]}
        elif blocks(text, ("python",)):
            run(page, "-c", "\n".join(blocks(text, ("python",))))
        if blocks(text, ("pycon",)):
            run(page, "-m", "doctest", release.source / page)
        for words in commands(text):
            demiurge(words)
    return found


@contextmanager
def _cluster(version, folder):
    """The manual's scheduler and workers, but on a port that is free."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
    options = {"env": version.environment_in(folder), "stderr": subprocess.PIPE, "text": True}
    started = []
    try:
        for part, ready in (
            (("scheduler", f"--port={port}"), "Scheduler at"),
            (("worker", address, "--nworkers=2", "--nthreads=1"), "Registered to"),
        ):
            command = [sys.executable, "-m", "dask", *part, *local]
            started.append(subprocess.Popen(command, cwd=folder.parent, **options))
            assert any(ready in line for line in started[-1].stderr)
        yield address
    finally:
        for each in reversed(started):
            each.terminate()
            each.communicate()


def _stamps(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path: path.stat().st_mtime_ns for path in paths}


def _printed(text):
    return json.loads(text) if text.startswith("{") else text


def _content(path):
    if ".csv" in path.suffixes:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        names, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
        return {name: [row[at] for row in rows] for at, name in enumerate(names)}
    if path.suffix == ".json":
        content = json.loads(path.read_bytes())
        return {key: content[key] for key in ("digest", "step", "design") if key in content}
    if path.suffix == ".toml":
        return tomllib.loads(path.read_text("utf-8"))
    if path.suffix == ".png":
        with Image.open(path) as picture:
            return {"size": picture.size}
    return {"is empty": not path.stat().st_size}
