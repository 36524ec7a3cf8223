"""Gather a Windows Python and the libraries that Demiurge needs, less what it never loads."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from tools import PYTHON_VERSION, pip_install, remove

PACKAGES = Path("Lib/site-packages")
# pyqtgraph imports the last three.
QT_MODULES = ("Core", "Gui", "PrintSupport", "Svg", "Widgets", "OpenGL", "OpenGLWidgets", "Test")
QT_PLUGINS = (
    *("platforms/qwindows", "platforms/qoffscreen", "iconengines/qsvgicon"),
    *(f"imageformats/q{name}" for name in ("gif", "jpeg", "svg", "tiff", "webp")),
)
_UNUSED = {
    "DLLs": "*.ico *test* xxlimited* _msi.* _ssl.* _tkinter.* winsound.*",
    "Lib": "curses ensurepip idlelib lib2to3 msilib pydoc_data test tkinter turtle* venv",
    "Lib/site-packages": """
        bin **/tests **/*.pyi **/*.lib **/*.h **/*.c **/*.cpp **/*.pxd *.dist-info/sboms
        imageio_ffmpeg/binaries/*.exe
        numba/cuda numba/pycc numba/testing numba/np/ufunc/omppool.* numba/np/ufunc/tbbpool.*
        numpy/f2py numpy/_core/include numpy/_core/lib numpy/_core/*_tests.* numpy/random/_examples
        PIL/_avif.* PIL/_imagingft.* PIL/_imagingtk.*
        pyqtgraph/examples pyqtgraph/opengl
        PySide6/*.exe PySide6/doc PySide6/glue PySide6/include PySide6/lib PySide6/metatypes
        PySide6/qml PySide6/resources PySide6/scripts PySide6/translations PySide6/typesystems
        shiboken6/include shiboken6/lib
    """,
}
# The DLLs that Windows 10 has. The names of its C runtime's all start with "api-ms-win-".
_IN_WINDOWS = """
    advapi32 authz bcrypt bcryptprimitives comdlg32 crypt32 d3d11 d3d12 d3d9 dwmapi dwrite dxgi
    gdi32 icuuc imm32 iphlpapi kernel32 mpr mscms msvcrt netapi32 ntdll ole32 oleaut32 propsys
    rpcrt4 setupapi shell32 shlwapi ucrtbase uiautomationcore user32 userenv uxtheme version winmm
    winspool.drv ws2_32 wtsapi32
"""


def gather(home: Path, conda: Path, requirements: Iterable[str]) -> None:
    """Copy a conda environment's Python into `home`, and add the libraries."""
    others = shutil.ignore_patterns("site-packages", "__pycache__")
    for name in ("DLLs", "Lib"):
        shutil.copytree(conda / name, home / name, ignore=others)
    for path in (*conda.glob("*.exe"), *conda.glob("*.dll"), *conda.glob("Library/bin/*.dll")):
        if not _in_windows(path.name):
            shutil.copy(path, home)
    # With this file, Python ignores PYTHONPATH, the registry and any other Python's packages.
    search_path = home / f"python{PYTHON_VERSION.replace('.', '')}._pth"
    search_path.write_text(f"DLLs\nLib\n{PACKAGES.as_posix()}\nimport site\n")
    pip_install(home / PACKAGES, *requirements)


def trim(home: Path) -> None:
    for folder, patterns in _UNUSED.items():
        for pattern in patterns.split():
            for path in list((home / folder).glob(pattern)):
                remove(path)
    qt = home / PACKAGES / "PySide6"
    wanted = {qt / f"Qt{name}.pyd" for name in QT_MODULES}
    wanted |= {qt / f"plugins/{name}.dll" for name in QT_PLUGINS}
    for path in {*qt.glob("*.pyd"), *qt.glob("plugins/*/*")} - wanted:
        remove(path)
    loaded = {*home.glob("*.exe"), *home.rglob("*.pyd"), *wanted, *home.rglob("llvmlite.dll")}
    dlls = set(home.rglob("*.dll"))
    for path in dlls - linked(loaded, dlls):
        remove(path)


def linked(programs: set[Path], dlls: set[Path]) -> set[Path]:
    """The programs, and every DLL that they need.

    A DLL that is missing stops the build. No trial run would show it if the build machine has it.
    """
    found, waiting = set(programs), list(programs)
    while waiting:
        program = waiting.pop()
        for name in _imported_dlls(program):
            matches = {each for each in dlls if each.name.lower() == name.lower()}
            if not matches and not _in_windows(name):
                sys.exit(f"{program.name} needs {name}, which is neither here nor in Windows.")
            waiting += matches - found
            found |= matches
    return found


def _in_windows(dll: str) -> bool:
    name = dll.lower().removesuffix(".dll")
    return name.startswith("api-ms-win-") or name in _IN_WINDOWS.split()


def _imported_dlls(program: Path) -> list[str]:
    import pefile  # which the build fetches

    with pefile.PE(str(program), fast_load=True) as file:
        imports = pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]
        file.parse_data_directories([imports], import_dllnames_only=True)
        return [each.dll.decode() for each in getattr(file, "DIRECTORY_ENTRY_IMPORT", [])]
