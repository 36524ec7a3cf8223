"""Build the installer, on Windows or on Linux with wine. See docs/developing/windows.md."""

import argparse
import io
import os
import shutil
import sys
import time
import tomllib
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import runtime
from notices import conda_parts, wheel_part, write_licences
from runtime import PACKAGES
from tools import HERE, PYTHON_VERSION, ROOT, conda_install, kept, pip, pip_install, remove, run
from windows import Windows

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
REQUIREMENTS = [*PROJECT["dependencies"], *EXTRAS["trees"], *EXTRAS["video"]]
SOURCES = (
    *("pyproject.toml", "setup.py", "README.md", "LICENSE"),
    *("sandbox", "ui", "resources", "saves"),
)
HELPERS = ("distlib", "pefile")
FILE_LIST = "installed-files.txt"


class Build:
    """`files` becomes the installed folder. The rest of `work` makes the next build quicker."""

    def __init__(self, work: Path) -> None:
        self.work, self.files = work, work / "files"
        self.home = self.files / "python"
        self.conda, self.helpers = work / "conda", work / "helpers"
        self.windows = Windows(work)

    def add_python(self) -> None:
        python = f"python={PYTHON_VERSION}"
        kept(self.helpers, lambda folder: pip_install(folder, *HELPERS), *HELPERS)
        kept(self.conda, lambda folder: conda_install(folder, python), python)
        sys.path.append(str(self.helpers))
        inputs = (python, *REQUIREMENTS, HERE / "runtime.py")
        remove(self.files)
        shutil.copytree(kept(self.work / "runtime", self._make_runtime, *inputs), self.home)

    def _make_runtime(self, home: Path) -> None:
        runtime.gather(home, self.conda, REQUIREMENTS)
        runtime.trim(home)
        self._add_bytecode(home, home / "Lib")

    def add_demiurge(self) -> None:
        # setuptools builds in the source folder, and would pack what an earlier build left there.
        source, unpacked = self.work / "source", self.work / "unpacked"
        remove(source)
        remove(unpacked)
        source.mkdir()
        for name in SOURCES:
            if (ROOT / name).is_dir():
                caches = shutil.ignore_patterns("__pycache__")
                shutil.copytree(ROOT / name, source / name, ignore=caches)
            else:
                shutil.copy(ROOT / name, source)
        pip("wheel", "--no-deps", "--wheel-dir", source, source)
        shutil.unpack_archive(next(source.glob("*.whl")), unpacked, "zip")
        shutil.copy(HERE / "installed/sitecustomize.py", unpacked)
        self._add_bytecode(self.home, unpacked)
        shutil.copytree(unpacked, self.home / PACKAGES, dirs_exist_ok=True)
        shutil.copy(HERE / "installed/user_path.py", self.home)

    def _add_bytecode(self, home: Path, folder: Path) -> None:
        # Unchecked, it stays valid whatever dates the installed files get.
        options = ("-q", "-f", "--invalidation-mode=unchecked-hash", "-d", folder.name)
        self.windows.python(home, "-m", "compileall", *options, folder)

    def add_kernels(self) -> None:
        """Compile what has changed since the last build, and check that nothing is left to do."""
        kernels, earlier = self.home / "kernels", self.work / "kernels"
        self.windows.python(self.home, HERE / "import_all.py")
        if not kernels.is_dir():
            sys.exit("This CPU cannot run the installer's kernels. Build on one with AVX2.")
        for folder in kernels.iterdir():
            if (earlier / folder.name).is_dir():
                shutil.copytree(earlier / folder.name, folder, dirs_exist_ok=True)
        try:
            self.windows.python(self.home, "-m", "sandbox.ui", "compile")
        finally:
            remove(earlier)
            shutil.copytree(kernels, earlier)
        compiled = set(kernels.rglob("*.nbc"))
        self.windows.python(self.home, "-m", "sandbox.ui", "compile")
        if not compiled or set(kernels.rglob("*.nbc")) != compiled:
            sys.exit("The compiled kernels were not found again, so users would wait for them.")

    def add_command(self) -> None:
        """A launcher as pip makes them, but one that finds Python from its own place."""
        script = io.BytesIO()
        with zipfile.ZipFile(script, "w") as archive:
            archive.writestr("__main__.py", "from sandbox.ui.cli import main\nmain()\n")
        launcher = (self.helpers / "distlib/t64.exe").read_bytes()
        python = b"#!<launcher_dir>\\..\\python\\python.exe\n"
        (self.files / "bin").mkdir()
        (self.files / "bin/demiurge.exe").write_bytes(launcher + python + script.getvalue())

    def add_icon(self) -> None:
        pictures = (
            ROOT / "resources/icon.svg",
            self.files / "Demiurge.ico",
            self.work / "side.bmp",
        )
        self.windows.python(self.home, HERE / "draw_icon.py", *pictures)

    def add_licences(self) -> None:
        wheels = [
            *distributions(path=[str(self.home / PACKAGES)]),
            *distributions(name="distlib", path=[str(self.helpers)]),
        ]
        parts = [*map(wheel_part, wheels), *conda_parts(self.conda, self.home)]
        write_licences(self.files / "Licences", parts)

    def pack(self, out: Path, quick: bool) -> None:
        (self.work / FILE_LIST).write_bytes(file_list(self.files))
        out.parent.mkdir(parents=True, exist_ok=True)
        names = {
            "WORK": self.work,
            "OUT": out,
            "VERSION": PROJECT["version"],
            "FILE_LIST": FILE_LIST,
            "KILOBYTES": sum(path.stat().st_size for path in self.files.rglob("*")) // 1024,
            "COMPRESSOR": "zlib" if quick else "/SOLID lzma",
            # NSIS for Windows makes only 32-bit installers, and Debian's wine64 cannot run those.
            "TARGET": "x86-unicode" if sys.platform == "win32" else "amd64-unicode",
        }
        defines = [f"-D{name}={value}" for name, value in names.items()]
        run(_program("makensis"), "-V2", "-WX", *defines, HERE / "installer.nsi")


def file_list(folder: Path) -> bytes:
    """What the uninstaller removes, as NSIS reads it. A folder comes after all that it holds."""
    paths = sorted((path.relative_to(folder).parts for path in folder.rglob("*")), reverse=True)
    return "".join("\\".join(parts) + "\r\n" for parts in paths).encode("utf-16-le")


def _program(name: str) -> str:
    nsis = Path(os.environ.get("PROGRAMFILES(X86)", "/"), "NSIS")  # not on the PATH by default
    found = shutil.which(name) or shutil.which(name, path=nsis)
    return found or sys.exit(f"The build needs {name}. See docs/developing/windows.md.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist/Demiurge-Setup.exe")
    parser.add_argument(
        "--work", type=Path, default=ROOT / "build/installer", help="a folder for the build alone"
    )
    parser.add_argument("--quick", action="store_true", help="compress less, for a trial")
    options = parser.parse_args()
    for name in ("micromamba", "makensis", *(() if sys.platform == "win32" else ("wine", "ld"))):
        _program(name)
    work, out, began = options.work.resolve(), options.out.resolve(), time.monotonic()
    work.mkdir(parents=True, exist_ok=True)
    build = Build(work)
    steps = {
        "Gathering Python and the libraries": build.add_python,
        "Adding Demiurge": build.add_demiurge,
        "Adding the command": build.add_command,
        "Drawing the icon": build.add_icon,
        "Collecting the licences": build.add_licences,
        "Compiling the kernels": build.add_kernels,
        "Packing": lambda: build.pack(out, options.quick),
    }
    for title, step in steps.items():
        print(f"{time.monotonic() - began:4.0f} s  {title}", flush=True)
        step()
    print(f"{time.monotonic() - began:4.0f} s  {out}: {out.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
