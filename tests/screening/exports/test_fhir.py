import json
import re
from dataclasses import asdict, replace
from uuid import uuid4

import pytest
from fhir.resources.R4B.bundle import Bundle

from questionnaires.validation import check
from screening.exports import fhir
from screening.instruments.assess import assess
from tests.support.answers import future_answers, memory_answers, risk_answers

pytestmark = pytest.mark.review

# The library checks neither these codes nor a probability's range.
STATUSES = {
    "Questionnaire": {"draft", "active", "retired", "unknown"},
    "QuestionnaireResponse": {"in-progress", "completed", "amended", "stopped"},
    "Observation": {"registered", "preliminary", "final", "amended"},
    "RiskAssessment": {"registered", "preliminary", "final", "amended"},
}
CASES = [
    ("memory", memory_answers(3, 13, informant="child", warning_signs="fire", examples="सीता")),
    ("memory", memory_answers(iqcode_1="na", iqcode_2="dk", hindrances="yes", urgent_signs="no")),
    ("memory", {"age": 70}),
    ("memory", {"urgent_signs": "danger"}),
    ("risk", risk_answers(sex="other")),
    ("future", future_answers()),
    ("future", future_answers(stroke=None)),
]


def visit_of(form, row):
    checked = check(form, row)
    answers = {name: value for name, value in checked.answers.items() if value is not None}
    result = asdict(assess(form, checked))
    return fhir.Visit(
        uuid4(),
        fhir.Subject(uuid4(), "Sita"),
        form,
        checked.version,
        "2026-06-01",
        False,
        answers,
        result,
    )


def resources_of(visit, kind):
    return [each for each in fhir.Form(visit.form).resources(visit) if each["resourceType"] == kind]


def questions(items):
    for item in items:
        yield from questions(item["item"]) if "item" in item else [item]


@pytest.mark.parametrize("is_corrected", [False, True])
@pytest.mark.parametrize(("slug", "row"), CASES)
def test_a_bundle_is_valid_and_complete_in_itself(slug, row, is_corrected):
    form, visit = fhir.Form(slug), replace(visit_of(slug, row), is_corrected=is_corrected)
    bundle = fhir.transaction([form.questionnaire(), *form.resources(visit)])
    text = json.dumps(bundle)

    Bundle.model_validate_json(text)
    assert not re.search(r': (null|""|\[\]|\{\})', text)
    addresses = {entry["fullUrl"] for entry in bundle["entry"]}
    assert set(re.findall(r'"reference": "([^"]+)', text)) <= addresses
    canonical = "{url}|{version}".format(**form.questionnaire())
    assert re.findall(r'"questionnaire": "([^"]+)', text) == [canonical]
    for resource in (entry["resource"] for entry in bundle["entry"]):
        assert resource["resourceType"] in {*STATUSES, "Patient", "RelatedPerson"}
        assert resource.get("status") in STATUSES.get(resource["resourceType"], {None})


@pytest.mark.parametrize(("slug", "row"), CASES)
def test_every_answer_is_one_that_the_questionnaire_allows(slug, row):
    visit = visit_of(slug, row)
    asked = {item["linkId"]: item for item in questions(fhir.Form(slug).questionnaire()["item"])}
    (response,) = resources_of(visit, "QuestionnaireResponse")
    answered = {item["linkId"]: item["answer"] for item in questions(response["item"])}
    assert answered.keys() == visit.answers.keys()
    for name, answers in answered.items():
        for answer in answers:
            if asked[name]["type"] == "choice":
                assert answer in asked[name]["answerOption"]
            else:
                assert list(answer) == [f"value{asked[name]['type'].title()}"]


def test_the_iqcode_is_the_published_mean_and_comes_from_the_informant():
    visit = visit_of("memory", memory_answers(2, iqcode_1=1))
    iqcode, orientation = resources_of(visit, "Observation")
    assert iqcode["code"]["coding"] == [{"system": "http://loinc.org", "code": "71493-1"}]
    assert (iqcode["valueQuantity"]["value"], orientation["valueQuantity"]["value"]) == (2.875, 2)
    (response,) = resources_of(visit, "QuestionnaireResponse")
    (informant,) = resources_of(visit, "RelatedPerson")
    assert response["source"] == {"reference": f"urn:uuid:{informant['id']}"}
    assert response["subject"] == {"reference": visit.subject.id.urn}


def test_a_probability_is_a_percentage_and_never_past_100():
    visit = visit_of("future", future_answers())
    (assessment,) = resources_of(visit, "RiskAssessment")
    assert assessment["prediction"][0]["probabilityDecimal"] == 2.8592
    with pytest.raises(ValueError, match="not a probability"):
        resources_of(replace(visit, result=visit.result | {"probability": 1.5}), "RiskAssessment")
