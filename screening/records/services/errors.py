from django.http import Http404
from django.utils.translation import gettext_lazy as _

CHANGED_SINCE = _("Someone has changed this since. Look at it again.")


class Refused(Exception):
    """Nothing was stored. The message says why, for whoever tried."""

    def __init__(self, message: object, field: str | None = None) -> None:
        super().__init__(str(message))
        self.message, self.field = str(message), field


class UnseenEmergency(Refused):
    """It arrived after her page was made. Once she has been shown it, she may try again."""


class Gone(Http404):
    """The record was erased since it was read."""


class ChangedMeanwhile(Exception):
    """Someone else corrected the screening since it was read."""
