"""Completions for a partly typed line of a genome."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from ...errors import SandboxError
from ...kit.genome import GenomeForm, Word

# In a word's text, this stands for any word of the group whose title ends with it in brackets.
BLANK = "X"


@dataclass(frozen=True)
class Completions:
    start: int  # where the words would begin in the line
    words: list[Word]


def completions(form: GenomeForm, typed: str) -> Completions:
    """The words that complete the longest possible ending of the line."""
    if "#" not in typed:
        for start in (found.start() for found in re.finditer(r"(?<!\w)\w|(?<!\w)$", typed)):
            head, stem = typed[:start].strip().lower(), re.sub(r"\s+", " ", typed[start:].lower())
            words = [word for word in _phrases(form) if word.text.lower().startswith(stem)]
            if fitting := [word for word in words if _fits(form, head, word)]:
                return Completions(start, [word for word in fitting if word.text.lower() != stem])
    return Completions(len(typed), [])


def blank_in(text: str) -> re.Match[str] | None:
    return re.search(rf"\b{BLANK}\b", text)


def is_filler(word: Word) -> bool:
    return word.group.endswith(f"({BLANK})")


@cache
def _phrases(form: GenomeForm) -> list[Word]:
    fillers = [word.text for word in form.words if is_filler(word)]
    return [
        replace(word, text=word.text.replace(BLANK, filler))
        for word in form.words
        for filler in (fillers if fillers and blank_in(word.text) else [BLANK])
    ]


def _fits(form: GenomeForm, head: str, word: Word) -> bool:
    """Whether a word can follow `head`. Only a group's first phrase is tested, for speed."""
    if not head:
        return not is_filler(word)
    if is_filler(word):
        return head.endswith(":") and _is_rule(form, f"{head} {word.text}")
    first = next(each for each in _phrases(form) if each.group == word.group)
    return _is_rule(form, f"{head} {first.text}")


@lru_cache(1024)
def _is_rule(form: GenomeForm, text: str) -> bool:
    try:
        form.bearer_test(text)
    except SandboxError:
        return False
    return True
