"""A family that checks by itself is a stranger to the programme until it asks to be contacted."""

from django.db.models import Q

from screening.records.models import Fact, Person, Screening

# They have left no way to reach them, and no leave to try.
UNREACHABLE = Q(journey__isnull=False, consent="")
# What the programme does for someone, as against reading their answers.
TAKING_UP = ("assigned", "referred")


def is_unreachable(person: Person) -> bool:
    return not person.consent and hasattr(person, "journey")


def is_taken_up(person: Person) -> bool:
    """From then on the record is the programme's too, and outlives the family's link."""
    return bool(person.consent) and Fact.objects.filter(person=person, kind__in=TAKING_UP).exists()


def marks_of_own_word(person: Person) -> dict[str, bool]:
    """
    For what a family reports once the programme has them. Whoever holds the link may be the one
    who is harming them, so it must call off no emergency and no worker's visit.
    """
    return {"unconfirmed": True} if is_taken_up(person) else {}


def has_no_worker_to_read_a_note(screening: Screening) -> bool:
    return screening.source == Screening.Source.FAMILY and screening.person.worker_id is None
