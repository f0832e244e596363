"""Telling a language from what someone typed."""

import re

from babel import Locale

from questionnaires.spelling import label_key
from screening.languages.installed import ENGLISH, active, known

CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,4})?")


def code_of(typed: str) -> str:
    """From its code, or its name in English, the active language or its own. Else empty."""
    names = [
        *Locale(ENGLISH).languages.items(),
        *active().locale.languages.items(),
        *((code, language.name) for code, language in known().items()),
    ]
    by_name = {label_key(name): code for code, name in names}
    code = by_name.get(label_key(typed), typed).lower().replace("_", "-")
    return code if CODE.fullmatch(code) else ""
