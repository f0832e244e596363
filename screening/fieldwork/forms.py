"""Each form as the phone gets it: its descriptor as data, and its screens in every version."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from questionnaires.as_data import describe_fields, describe_step
from questionnaires.models import VERSIONS, Questionnaire
from questionnaires.steps import ABOUT, Step
from screening.instruments import SCORED
from screening.instruments.descriptor import Instrument


def one_question_each(questionnaire: type[Questionnaire]) -> Iterator[Step]:
    for step in questionnaire.steps:
        if step.units:
            yield step
            continue
        for name in step.fields:
            required = (name,) if name in step.required else ()
            alone = replace(step, slug=name, fields=(name,), title="", required=required)
            is_first = name == step.fields[0] and name not in ABOUT.fields
            yield alone if is_first else replace(alone, hint="", opt_out="")


def describe_versions(form: str) -> dict[int, dict[str, Any]]:
    """Most screens and fields outlive a version. Those name the version that first had them."""
    first_in: dict[str, int] = {}

    def once(version: int, parts: dict[str, Any]) -> dict[str, Any]:
        found = {name: first_in.setdefault(repr((name, parts[name])), version) for name in parts}
        return {name: parts[name] if at == version else at for name, at in found.items()}

    def steps(questionnaire: type[Questionnaire]) -> dict[str, Any]:
        return {s.slug: describe_step(questionnaire, s) for s in one_question_each(questionnaire)}

    return {
        number: {"steps": once(number, steps(each)), "fields": once(number, describe_fields(each))}
        for number, each in VERSIONS[form].items()
    }


def describe_form(instrument: Instrument) -> dict[str, Any]:
    return {
        "title": instrument.title,
        "version": instrument.questionnaire.version,
        "versions": describe_versions(instrument.slug),
        "leads_to_main": instrument.leads_to_main,
        "for_step": instrument.for_step,
        "script": instrument.phone_script,
        "floors": [floor.as_data() for floor in instrument.floors],
        "advice_otherwise": instrument.advice_otherwise,
        "reasons": instrument.reasons,
        "verdicts": {key: verdict._asdict() for key, verdict in instrument.verdicts.items()},
        "data": instrument.phone_data(),
    }


def describe_forms() -> dict[str, dict[str, Any]]:
    return {slug: describe_form(each) for slug, each in SCORED.items() if each.on_phone}
