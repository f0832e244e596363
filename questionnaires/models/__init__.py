"""Every form in this folder, in every version that was released. A new file needs no listing."""

import pkgutil
from importlib import import_module

from questionnaires.models.base import Answers, Questionnaire

__all__ = ["QUESTIONNAIRES", "VERSIONS", "Answers", "Questionnaire", "questionnaire_of"]


def _find_versions() -> dict[str, dict[int, type[Questionnaire]]]:
    modules = [import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
    forms = {
        member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, Questionnaire)
        if not member._meta.abstract
    }
    versions: dict[str, dict[int, type[Questionnaire]]] = {}
    for form in sorted(forms, key=lambda form: (form.slug, form.version)):
        versions.setdefault(form.slug, {})[form.version] = form
    return versions


VERSIONS = _find_versions()
# The version of each that is asked today.
QUESTIONNAIRES = {slug: versions[max(versions)] for slug, versions in VERSIONS.items()}


def questionnaire_of(form: str, version: int | None = None) -> type[Questionnaire]:
    """Today's version serves for none, and for one that this release does not know."""
    return VERSIONS[form].get(version or 0, QUESTIONNAIRES[form])
