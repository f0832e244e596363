"""Names, whatever their script, titles, spelling or order of words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations

from anyascii import anyascii
from rapidfuzz.distance import Indel

from questionnaires.spelling import words_of
from screening.matching import spellings

LONGEST_KEY = 100

_TITLES = frozenset(spellings.TITLES)
_AS_WRITTEN = [(re.compile(pattern), usual) for pattern, usual in spellings.AS_WRITTEN]
_IN_LATIN = [(re.compile(pattern), usual) for pattern, usual in spellings.IN_LATIN]
_RELATION = re.compile(spellings.RELATION, re.IGNORECASE)
_COURTESY = re.compile(spellings.COURTESY)
_NASAL, _SILENT = re.compile(spellings.NASAL), re.compile(spellings.SILENT)
_VOWEL, _NUMBER = re.compile(f"[{spellings.VOWELS}]"), re.compile("[0-9]+")
_APOSTROPHE = re.compile("['’]")
_DOUBLED = re.compile(r"([a-z])(?=\1)")


def in_latin(text: str) -> str:
    return re.sub("[^a-z0-9]", "", anyascii(text).lower())


@lru_cache(maxsize=8192)
def _sound(word: str) -> str:
    if word.isascii() and word.isdecimal():
        return word
    word = unicodedata.normalize("NFC", spellings.ABBREVIATIONS.get(word, word))
    for pattern, usual in _AS_WRITTEN:
        word = pattern.sub(usual, word)
    word = in_latin(word)
    for pattern, usual in _IN_LATIN:
        word = pattern.sub(usual, word)
    return word


@lru_cache(maxsize=1024)
def _words(name: str) -> list[str]:
    return words_of(_APOSTROPHE.sub("", name))


@lru_cache(maxsize=8192)
def _own_sound(word: str) -> str:
    return _COURTESY.sub("", _sound(word))


@lru_cache(maxsize=4096)
def sounds(name: str) -> list[str]:
    """The words that tell one person from another, each as it sounds."""
    words = _words(_RELATION.sub("", name))
    spoken = [word for word in words if word not in _TITLES] or words
    return [*filter(None, map(_own_sound, spoken))] or [*filter(None, map(_sound, spoken))]


def _undoubled(letters: str) -> str:
    return _DOUBLED.sub("", letters)


@lru_cache(maxsize=8192)
def _outline(sound: str) -> str:
    return _undoubled(_NASAL.sub("n", _SILENT.sub("", sound)))


@lru_cache(maxsize=8192)
def _consonants(outline: str) -> str:
    return _undoubled(_VOWEL.sub("", outline))


@lru_cache(maxsize=8192)
def _key_letters(sound: str) -> str:
    return _NUMBER.sub("", _consonants(_outline(sound))).replace("m", "n")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Names that are the same have one key, so an index finds them. Many others share it."""
    words = sounds(name)
    letters = {letter for word in words for letter in _key_letters(word)}
    numbers = sorted(_NUMBER.findall(" ".join(words)))
    return "".join([*sorted(letters), *numbers])[:LONGEST_KEY] or "".join(words)[:1]


def _edges(words: Sequence[str]) -> tuple[bool, bool, str]:
    """What an outline loses: Amina is not Mina, nor Kamla Kamal, nor María Mario."""
    first, last = words[0][0], words[-1][-1]
    return first == "a", first == "h", last if last in f"a{spellings.VOWELS}" else ""


def _sound_alike(first: Sequence[str], second: Sequence[str]) -> bool:
    ours, theirs = _outline("".join(first)), _outline("".join(second))
    if ours != theirs:
        consonants = _consonants(ours)
        if consonants != _consonants(theirs) or len(consonants) < spellings.LONG_NAME:
            return False
        if Indel.distance(ours, theirs) > 1:
            return False
    if len(first) == len(second):
        return all(_edges([a]) == _edges([b]) for a, b in zip(first, second, strict=True))
    return _edges(first) == _edges(second)


def same_name(first: str, second: str) -> bool:
    """Whether they may be one name. It takes more than that to be one person."""
    ours, theirs = sounds(first), sounds(second)
    if not (ours and theirs):
        return False
    if ours == theirs:
        return True
    if len(ours) < len(theirs):
        ours, theirs = theirs, ours
    orders = permutations(ours) if len(ours) <= spellings.MOST_WORDS else [ours]
    is_alike = any(_sound_alike(order, theirs) for order in orders)
    return is_alike and name_key(first) == name_key(second)


def _searched(sound: str) -> str:
    return sound[:1] + _outline(sound[1:]) if sound[:1] in "ah" else _outline(sound)


def search_text(name: str) -> str:
    """Each word with those after it, run together, so that Ramkali finds Ram Kali."""
    spoken = [*filter(None, map(_sound, _words(name)))][: 2 * spellings.MOST_WORDS]
    return "".join(f" {_searched(''.join(spoken[start:]))}" for start in range(len(spoken)))


def search_terms(query: str) -> list[list[str]]:
    """A name is found if its search text holds all the terms of any one of these lists."""
    spoken = sounds(query)[: spellings.MOST_WORDS]
    readings = [spoken, ["".join(spoken)]] if spoken else []
    return [[f" {_searched(word)}" for word in words] for words in readings]
