"""The key under which a name is stored, to find duplicates. Changing it takes a migration."""

import re
import unicodedata

# Spellings that one spoken name commonly takes in Latin letters.
SPELLINGS = [("ee", "i"), ("oo", "u"), ("w", "v"), ("sh", "s")]
# Not \W, which would take Hindi's vowel signs too.
UNSPOKEN = re.compile(r"[\s.,'’()_\u200c\u200d-]+")
DOUBLED = re.compile(r"([a-z])(?=\1)")
LONGEST_KEY = 100


def name_key(name: str) -> str:
    """The same for Ramkali, Ram Kali and Raam Kalee."""
    key = UNSPOKEN.sub("", unicodedata.normalize("NFKC", name).casefold())
    for spelling, usual in SPELLINGS:
        key = key.replace(spelling, usual)
    return DOUBLED.sub("", key)[:LONGEST_KEY]
