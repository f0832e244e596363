"""Takes out of an export whatever could lead back to a person."""

import hashlib
import secrets
from operator import itemgetter
from typing import Any

from modeling.documents import rates_key
from questionnaires import fields
from questionnaires.models import VERSIONS
from questionnaires.models.base import ANSWERED_ON
from screening.exports.ids import hyphenated
from screening.records.model_versions import rates_of
from screening.results.base_rates import base_rate, log_odds, updated

TOP_AGE = 90
# Rows are sorted by pseudonym so many at a time, which hides the order of their real ids.
SHUFFLED = 250
FREE_TEXT = {
    name
    for versions in VERSIONS.values()
    for questionnaire in versions.values()
    for name, field in questionnaire.answer_fields().items()
    if isinstance(field, fields.Text)
}


class Disguise:
    """Its key is never stored, so no one can match its ids to the site's or to another export's."""

    def __init__(self) -> None:
        self.key = secrets.token_bytes(32)

    def pseudonym(self, pk: str) -> str:
        digits = hashlib.blake2b(pk.encode(), key=self.key, digest_size=15).hexdigest()
        # The 4 and the 8 are where a random UUID says what it is.
        return hyphenated(f"{digits[:12]}4{digits[12:15]}8{digits[15:]}")

    def applied_to(self, records: list[dict[str, Any]]) -> list[dict[str, Any]]:
        for record in records:
            record["id"] = self.pseudonym(record["id"])
            record["person_id"] = self.pseudonym(record["person_id"])
            record["taken_month"] = record["taken_month"][:7]
            for name in (*FREE_TEXT, ANSWERED_ON):
                record["answers"].pop(name, None)
            blur_age(record["answers"], record["result"])
        return sorted(records, key=itemgetter("id"))


def blur_age(answers: dict[str, Any], result: dict[str, Any]) -> None:
    """The base rate follows the exact age and would give it away, so the result moves with it."""
    exact = answers.get("age")
    if exact is None or exact == (age := min(int(exact), TOP_AGE)):
        return
    answers["age"] = age
    local = rates_of(rates_key(result["model"] or ""))
    typical = base_rate(answers.get("country"), age, answers.get("sex"), local)
    if not (typical and result["base_rate"]):
        return
    shift = log_odds(typical) - log_odds(result["base_rate"])
    result["base_rate"] = typical
    for name in ("probability", "probability_low", "probability_high"):
        if result[name] is not None and 0 < result[name] < 1:
            result[name] = updated(result[name], shift)
