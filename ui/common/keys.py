"""Keys as this system binds and names them. Code and help pages name them as on Windows.

On a Mac, Qt gives Ctrl to the Command key, Meta to Control, and Alt to Option.
"""

import re
import sys

from PySide6.QtGui import QKeySequence

COMPLETION = "Ctrl+Space"

# What a Mac takes instead. The first is the one that menus and texts show.
_ON_A_MAC = {
    COMPLETION: ("Alt+Esc", "Meta+Space"),  # Command+Space is Spotlight
    "Del": ("Backspace", "Del"),  # a MacBook's delete key is Backspace
    "Ctrl+Del": ("Ctrl+Backspace", "Ctrl+Del"),
    "F1": ("Ctrl+/", "F1"),  # the top row needs Fn, and Command+? searches the menus
    "F5": ("Ctrl+Shift+P", "F5"),
    "F6": ("Ctrl+Shift+K", "F6"),
}
_MAC_SIGNS = {"Ctrl+": "⌘", "Alt+": "⌥", "Shift+": "⇧", "Meta+": "⌃"}
_MAC_WORDS = {
    "Ctrl+click": "⌘-click",
    "Shift+click": "⇧-click",
    "Alt": "Option",
    "Backspace": "Delete",
    "Page Up": "Fn+↑",
    "Page Down": "Fn+↓",
    "Home and End": "Fn+← and Fn+→",
}
_KEY_NAME = re.compile(
    rf"\b(?:(?:(?:Ctrl|Alt|Shift)\+)+(?:\w+|[←→↑↓])|(?:{'|'.join(_MAC_WORDS)})\b)"
)


def is_mac() -> bool:
    return sys.platform == "darwin"


def shortcuts(key: str | QKeySequence.StandardKey) -> list[QKeySequence]:
    """The key sequences to bind for `key` on this system."""
    if not isinstance(key, str):
        return QKeySequence.keyBindings(key)
    keys = _ON_A_MAC.get(key, (key,)) if is_mac() else (key,)
    return [QKeySequence(each) for each in keys if each]


def with_local_keys(text: str) -> str:
    """Rewrite the key names in one of our own texts to match this system's keyboard."""
    return _KEY_NAME.sub(lambda found: _mac_name(found[0]), text) if is_mac() else text


def _mac_name(key: str) -> str:
    if key in _MAC_WORDS:
        return _MAC_WORDS[key]
    key = _ON_A_MAC.get(key, (key,))[0].replace("Ctrl+Shift+", "Shift+Ctrl+")  # Apple's order
    for word, sign in _MAC_SIGNS.items():
        key = key.replace(word, sign)
    return key.replace("Backspace", "⌫")
