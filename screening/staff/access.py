"""Who may open a staff page. Which records they see on it is `records.scope`'s business."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase

from screening.records.models import Account, Revision
from screening.records.permissions import Permission

View = Callable[..., HttpResponseBase]


class StaffRequest(HttpRequest):
    """For annotating a view that only someone signed in can reach."""

    user: Account


def demand(request: HttpRequest, permission: Permission) -> None:
    if not (isinstance(request.user, Account) and request.user.can(permission)):
        raise PermissionDenied


def requires(
    permission: Permission, *, to_post: Permission | None = None
) -> Callable[[View], View]:
    """`to_post` is for a page that more people may read than may act on."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            demand(request, permission)
            if to_post and request.method == "POST":
                demand(request, to_post)
            try:
                return view(request, *args, **kwargs)
            except Revision.DoesNotExist:  # Erased while its page was being read.
                raise Http404 from None

        return guarded

    return decorate
