"""A finished check in a few requests, for tests that are about what comes after it."""

from questionnaires.models import QUESTIONNAIRES
from screening.records.models import Journey
from tests.support.journey import USUAL
from tests.support.reports import pdf_words


def finish_at_once(family, answers, without=None, name=""):
    """`without` is a half to leave unanswered."""
    family.post({"urgent_signs": "none"}, f"{family.link}memory/urgent_signs/")
    steps = (step for step in QUESTIONNAIRES["memory"].steps if step.part != without)
    journey = Journey.objects.get()
    journey.answers |= {name: (USUAL | answers).get(name) for s in steps for name in s.fields}
    journey.save()
    family.post({"name": name}, f"{family.link}memory/check/")
    assert family.screen == "result"


def quick_check(family, answers, site=None, name=""):
    family.start("changes", home=f"/s/{site.code}/" if site else "/")
    finish_at_once(family, answers, name=name)


def printed(family):
    """The words on each sheet of their PDF."""
    return pdf_words(family.client.get(f"{family.link}report.pdf").content)
