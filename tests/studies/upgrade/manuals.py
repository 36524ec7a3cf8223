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
from contextlib import contextmanager

from PIL import Image

from .version import DEMIURGE, HERE, install

PLUGIN = "docs/plugin/README.md"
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
WITH_STEPS = """
import sandbox
def start(source, seed, start=sandbox.start, **params):
    return start(source, seed, **{}.get(source, dict()) | params)
sandbox.start = start
"""
# The files that the commands name. The first three are as the manuals show them.
INPUTS = {
    "town.txt": "HHRH\nHHRH\nRRRH\nHHHH\n",
    "board.txt": "353444\n463364\nSLLSLL\n",
    "launch.txt": "526 464 5.076\n",
    "my-maze.txt": "S...#\n.##.#\n.#...\n.#.#T\n",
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


def prepare(folder, release, old_files):
    """Put in the folder what the examples take for granted. The release made the saves."""
    (folder / "class-7b").mkdir(parents=True)
    for name, text in INPUTS.items():
        (folder / name).write_text(text, "utf-8")
    shutil.copytree(old_files / "classes/homework", folder / "homework")
    shutil.copy(old_files / "saves/biots.json", folder / "world.json")
    for block in blocks(pages(release).get(PLUGIN, ""), ("python", "toml")):
        if named := re.match(r"# ([\w/.]+)", block):
            (path := folder / "bugs-package" / named[1]).parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(block)


class Reader:
    """Follows a release's manual with some version, in one folder.

    `steps` has the parameters that the changelog tells a reader to add, by source. An example of
    such a source is run a second time with them.
    """

    def __init__(self, version, release, folder, steps):
        self.version, self.release, self.folder, self.steps = version, release, folder, steps
        self.found = {}

    def follow(self):
        for page, text in sorted(pages(self.release).items(), key=lambda it: it[0] == PLUGIN):
            if page == PLUGIN:  # last, or `list` would show its worlds
                self._install_plugins()
            elif blocks(text, ("python",)):
                self._script(page, "\n".join(blocks(text, ("python",))))
            if blocks(text, ("pycon",)):
                self.found[page] = self._run("-m", "doctest", self.release.source / page)
            for words in commands(text):
                if (name := shlex.join(["demiurge", *words])) not in self.found:
                    self._command(name, words)
        return self.found

    def _install_plugins(self):
        wolves = self.release.source / "docs/plugin"
        for package in (wolves, self.folder / "bugs-package"):
            install(package, self.folder / "plugins")
        for test in (wolves / "test_wolves.py", self.folder / "bugs-package/test_bugs.py"):
            shutil.copy(test, self.folder)
            done = self._run("-m", "pytest", "-q", "-p", "no:cacheprovider", test.name)
            self.found[f"pytest {test.name}"] = {"error": done["error"]}

    def _script(self, page, code):
        self.found[page] = self._run("-c", code)
        if self.steps:
            self.found[page]["upgraded"] = self._run("-c", WITH_STEPS.format(self.steps) + code)

    def _command(self, name, words):
        if not words or words[0] not in WITHOUT_A_WINDOW:
            if self.version is not self.release:
                opened = self._run("-P", HERE.parent / "opened.py", *words)
                self.found[f"the window of {name}"] = opened
            if not (source := words[words[:1] == ["open"] :]):
                return
            seed = ["--seed=1"] * (".json" not in name)
            words = ["run", *source, *seed, "--steps=50", "--json"]  # what the window would show
        if "--scheduler" in words:
            with _cluster(self.version, self.folder) as address:
                # The README has already used the name of this one's folder.
                options = ("--scheduler", address, "--out", "on-a-cluster")
                self.found[name] = self._run(*DEMIURGE, *shortened(words), *options)
            return
        self.found[name] = self._run(*DEMIURGE, *shortened(words))
        if words[0] in ("run", "arena") and (params := self.steps.get(words[1])):
            options = [f"--set={key}={value}" for key, value in params.items() if key not in name]
            self.found[name]["upgraded"] = self._run(*DEMIURGE, *shortened(words), *options)

    def _run(self, *arguments):
        before = _stamps(self.folder)
        done = self.version.python(*arguments, cwd=self.folder, check=False)
        written = [path for path, at in _stamps(self.folder).items() if before.get(path) != at]
        return {
            "error": (done.stderr + done.stdout or "silent") if done.returncode else "",
            "printed": _printed(done.stdout, arguments),
            "files": {str(path.relative_to(self.folder)): _content(path) for path in written},
        }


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


def _printed(text, arguments):
    """Lists are compared by their names and values, since their help may be reworded."""
    if "list" in arguments:
        return {line.split()[0]: "listed" for line in text.splitlines() if line}
    if "params" in arguments:
        return dict(re.findall(r"^(\w+) = (.*?)  ", text, re.M))
    if text.startswith("{"):
        return json.loads(text)
    return dict(re.findall(r"^(\S+) +(.*)", text, re.M)) if "run" in arguments else text


def _content(path):
    if ".csv" in path.suffixes:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        names, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
        return {name: [row[at] for row in rows] for at, name in enumerate(names)}
    if path.suffix == ".json":
        content = json.loads(path.read_bytes())
        return {key: content[key] for key in ("digest", "step", "seeds") if key in content}
    if path.suffix == ".toml":
        content = tomllib.loads(path.read_text("utf-8"))
        return {key: content[key] for key in ("world", "params", "edits") if key in content}
    if path.suffix == ".png":
        with Image.open(path) as picture:
            return {"size": picture.size}
    return {"is empty": not path.stat().st_size}
