"""A folder for each form, with its descriptor as `INSTRUMENT`. A new folder needs no listing."""

import pkgutil
from importlib import import_module

from screening.instruments.descriptor import Instrument

_found: list[Instrument] = [
    import_module(f"{__name__}.{folder.name}").INSTRUMENT
    for folder in pkgutil.iter_modules(__path__)
    if folder.ispkg
]
INSTRUMENTS = {each.slug: each for each in sorted(_found, key=lambda each: each.rank)}
SCORED = {slug: each for slug, each in INSTRUMENTS.items() if each.is_scored}
TRAINED = {slug: each for slug, each in SCORED.items() if each.is_trained}
CALIBRATED = {slug: each for slug, each in TRAINED.items() if each.is_calibrated}
(MAIN,) = (each for each in _found if each.is_main)
(CARE,) = (each for each in _found if each.for_step == "care_visit")
