"""Screenings as FHIR R4 resources. A screening is no diagnosis, so none is a Condition."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple, Self
from uuid import UUID, uuid5

from django.db.models import TextChoices
from django.utils import translation

from questionnaires import fields
from questionnaires.models import Answers, questionnaire_of
from questionnaires.steps import Part
from screening.instruments import INSTRUMENTS
from screening.instruments.descriptor import Panel
from screening.results.result import Advice, Status

Resource = dict[str, Any]

# Fixed for ever: other systems know our codes and questionnaires by names made from it.
NAMESPACE = UUID("0b6f5c0e-7d0a-4c55-9a43-6e1f2f8f4d21")
LOINC = "http://loinc.org"
UCUM = "http://unitsofmeasure.org"
URI = "urn:ietf:rfc:3986"
# Some servers take no more in one bundle.
MOST_ENTRIES = 500
SURVEY = {"system": "http://terminology.hl7.org/CodeSystem/observation-category", "code": "survey"}


class Subject(NamedTuple):
    id: UUID
    name: str = ""
    phone: str = ""
    birth_date: str = ""
    outside_id: str = ""

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> Self:
        return cls(UUID(record["person_id"]), *(str(record.get(n) or "") for n in cls._fields[1:]))


@dataclass(frozen=True)
class Visit:
    id: UUID
    subject: Subject
    form: str
    form_version: int
    # A day, or only a month, in ISO 8601.
    date: str
    is_corrected: bool
    answers: Answers
    result: Mapping[str, Any]


def in_bundles(groups: Iterable[list[Resource]]) -> Iterator[list[Resource]]:
    """A group's resources refer to each other, so it is never split."""
    bundle: list[Resource] = []
    for group in groups:
        if len(bundle) + len(group) > MOST_ENTRIES:
            yield bundle
            bundle = []
        bundle += group
    if bundle:
        yield bundle


def transaction(resources: Iterable[Resource]) -> Resource:
    """A Bundle that a server can take twice without doubling anything."""
    distinct = {resource["id"]: resource for resource in resources}
    entries = [
        {
            "fullUrl": f"urn:uuid:{key}",
            "resource": resource,
            "request": {"method": "PUT", "url": f"{resource['resourceType']}/{key}"},
        }
        for key, resource in distinct.items()
    ]
    return present(resourceType="Bundle", type="transaction", entry=entries)


def present(**elements: Any) -> Resource:
    """FHIR forbids empty elements."""
    return {name: value for name, value in elements.items() if value or value == 0}


def reference(resource: Resource) -> Resource:
    return {"reference": f"urn:uuid:{resource['id']}"}


def local(code: object, display: object) -> Resource:
    return {"system": NAMESPACE.urn, "code": str(code), "display": str(display)}


class Form:
    """One questionnaire's items, worded once in the active language for any number of visits."""

    def __init__(self, slug: str, version: int | None = None) -> None:
        self.instrument, self.model = INSTRUMENTS[slug], questionnaire_of(slug, version)
        self.fields = self.model.answer_fields()
        # The versions share an address, but each is a resource of its own.
        self.url = uuid5(NAMESPACE, slug)
        self.id = self.url if self.model.version == 1 else uuid5(self.url, str(self.model.version))
        self.texts = {name: str(field.verbose_name) for name, field in self.fields.items()}
        self.codings = {
            name: {value: local(f"{name}.{value}", label) for value, label in options(field)}
            for name, field in self.fields.items()
        }
        self.item = lru_cache(maxsize=4096, typed=True)(self.new_item)
        self.blank = dict.fromkeys(self.fields)
        self.asked_of_informant = [
            name for step in self.model.steps_in(Part.INFORMANT) for name in step.fields
        ]

    def questionnaire(self) -> Resource:
        items = [
            present(
                linkId=name,
                code=[local(name, field.short)],
                text=self.texts[name],
                type=item_type(field),
                repeats=isinstance(field, fields.Signs),
                answerOption=[{"valueCoding": each} for each in self.codings[name].values()],
            )
            for name, field in self.fields.items()
        ]
        return {
            "resourceType": "Questionnaire",
            "id": str(self.id),
            "url": self.url.urn,
            "version": str(self.model.version),
            "title": str(self.model.title()),
            "status": "active",
            "subjectType": ["Patient"],
            "item": grouped(items, self.instrument.panels, is_definition=True),
        }

    def answered_items(self, answers: Answers) -> list[Resource]:
        items = [
            self.item(name, tuple(value) if type(value) is list else value)
            for name in self.fields
            if (value := answers.get(name)) is not None
        ]
        return grouped(items, self.instrument.panels)

    def new_item(self, name: str, value: Any) -> Resource:
        return {"linkId": name, "text": self.texts[name], "answer": self.answer(name, value)}

    def answer(self, name: str, value: Any) -> list[Resource]:
        if codings := self.codings[name]:
            chosen = (value or ["none"]) if isinstance(value, tuple) else [value]
            return [{"valueCoding": codings[each]} for each in chosen]
        return [{"valueString" if isinstance(value, str) else "valueDecimal": value}]

    def resources(self, visit: Visit) -> list[Resource]:
        subject = patient(visit.subject, visit.answers.get("sex"))
        informants = list(self.informants(visit, subject))
        response = present(
            **part(visit, "QuestionnaireResponse", subject),
            questionnaire=f"{self.url.urn}|{self.model.version}",
            status="amended" if visit.is_corrected else "completed",
            authored=visit.date,
            source=reference(informants[0]) if informants else None,
            item=self.answered_items(visit.answers),
        )
        scores = list(self.observations(visit, subject, response))
        assessment = risk_assessment(visit, subject, basis=[response, *scores])
        return [subject, *informants, response, *scores, assessment]

    def informants(self, visit: Visit, subject: Resource) -> Iterator[Resource]:
        field = self.instrument.informant_field
        if field and not visit.answers.keys().isdisjoint(self.asked_of_informant):
            who = visit.answers.get(field)
            yield present(
                resourceType="RelatedPerson",
                id=str(uuid5(visit.id, "RelatedPerson")),
                patient=reference(subject),
                relationship=who and [{"coding": [self.codings[field][who]]}],
            )

    def observations(
        self, visit: Visit, subject: Resource, response: Resource
    ) -> Iterator[Resource]:
        for score in self.instrument.record_scores(self.blank | visit.answers):
            if score.value is None:
                continue
            loinc = {"system": LOINC, "code": score.code}
            yield {
                **part(visit, "Observation", subject, score.code),
                "status": "amended" if visit.is_corrected else "final",
                "category": [{"coding": [SURVEY]}],
                "code": {"coding": [loinc if score.is_loinc else local(score.code, score.title)]},
                "effectiveDateTime": visit.date,
                "valueQuantity": {
                    "value": round(score.value, 4),
                    "system": UCUM,
                    "code": "{score}",
                },
                "note": [{"text": score.note}],
                "derivedFrom": [reference(response)],
            }


def options(field: fields.Answer) -> list[tuple[Any, Any]]:
    if isinstance(field, fields.Signs):
        return [*field.options, (fields.UNSPECIFIED_SIGN, "Yes, not named"), ("none", "None")]
    return field.options if isinstance(field, fields.Choice) else []


def item_type(field: fields.Answer) -> str:
    if options(field):
        return "choice"
    return "decimal" if isinstance(field, fields.Number) else "string"


def grouped(
    items: list[Resource], panels: Sequence[Panel], *, is_definition: bool = False
) -> list[Resource]:
    """A panel's items go last, under the lead-in that they need."""
    others, panelled = {item["linkId"]: item for item in items}, []
    for panel in panels:
        about = (
            {"type": "group", "code": [{"system": LOINC, "code": panel.loinc}]}
            if is_definition
            else {}
        )
        if members := [others.pop(name) for name in panel.items if name in others]:
            panelled.append({"linkId": panel.name, "text": panel.lead, **about, "item": members})
    return [*others.values(), *panelled]


def part(visit: Visit, kind: str, subject: Resource, name: str = "") -> Resource:
    key = str(uuid5(visit.id, kind + name))
    return {"resourceType": kind, "id": key, "subject": reference(subject)}


def patient(person: Subject, sex: str | None) -> Resource:
    outside = [{"type": {"text": "Health id"}, "value": person.outside_id}]
    return present(
        resourceType="Patient",
        id=str(person.id),
        identifier=[
            {"system": URI, "value": person.id.urn},
            *(outside if person.outside_id else []),
        ],
        name=person.name and [{"text": person.name}],
        telecom=person.phone and [{"system": "phone", "value": person.phone}],
        # Our "other" also stands for "not said".
        gender=sex if sex in ("female", "male") else "unknown",
        birthDate=person.birth_date,
    )


def percent(probability: float) -> float:
    if not 0 <= probability <= 1:
        raise ValueError(f"{probability} is not a probability.")
    return round(100 * probability, 4)


def prediction(visit: Visit) -> list[Resource]:
    point, low, high = (visit.result[f"probability{end}"] for end in ("", "_low", "_high"))
    outcome: Resource = {"outcome": {"text": INSTRUMENTS[visit.form].outcome}}
    if point is not None:
        spread = low is not None and f"Range: {percent(low):.1f}% to {percent(high):.1f}%."
        return [present(**outcome, probabilityDecimal=percent(point), rationale=spread or None)]
    if low is None:
        return []
    ends = {"low": low, "high": high}
    span = {end: {"value": percent(at), "system": UCUM, "code": "%"} for end, at in ends.items()}
    return [outcome | {"probabilityRange": span}]


@cache
def in_english(kind: type[TextChoices], code: str) -> str:
    with translation.override("en"):
        return str(kind(code).label)


def risk_assessment(visit: Visit, subject: Resource, basis: list[Resource]) -> Resource:
    result = visit.result
    notes = [
        f"A screening result, not a diagnosis. Status: {in_english(Status, result['status'])}.",
        result.get("message"),
    ]
    return present(
        **part(visit, "RiskAssessment", subject),
        status="amended" if visit.is_corrected else "final",
        method=result["model"] and {"text": f"MemoryCheck model {result['model']}"},
        occurrenceDateTime=visit.date,
        basis=[reference(resource) for resource in basis],
        prediction=prediction(visit),
        mitigation=result["advice"] and in_english(Advice, result["advice"]),
        note=[{"text": note} for note in notes if note],
    )
