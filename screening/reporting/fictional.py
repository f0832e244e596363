"""The warning that a demo's reports carry."""

from django.utils.translation import gettext_lazy as _

from screening.records.models import Person

FICTIONAL = _("These people are fictional. The figures say nothing about how well the check works.")


def is_demo() -> bool:
    """Asks only of the first worker's people, so that a real programme's are not searched."""
    return Person.objects.filter(worker__username="demo-worker-1", is_fictional=True).exists()
