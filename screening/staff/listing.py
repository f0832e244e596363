"""What the console's lists share: filters, pages, and counts that stop early."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

import django_filters
from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from screening.records import scope
from screening.records.models import Account

PAGE_SIZE = 50
LAST_PAGE = 100_000
COUNTED = 1000
ANY = _("Any")
WORKER_FILTERS = ("worker", "assigned")


def rough_count(records: QuerySet[Any]) -> str:
    """Counting every row would cost more than the page itself."""
    count = records.order_by().values("pk")[: COUNTED + 1].count()
    return f"{COUNTED:,}+" if count > COUNTED else f"{count:,}"


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    number: int
    has_next: bool
    total: str


def page_number(request: HttpRequest) -> int:
    asked = request.GET.get("page", "")[:9]
    return min(max(int(asked), 1), LAST_PAGE) if asked.isdecimal() else 1


def rows_needed(request: HttpRequest) -> int:
    """How many of a list's first rows `page_of` looks at."""
    return max(page_number(request) * PAGE_SIZE, COUNTED) + 1


def page_of(
    request: HttpRequest,
    records: QuerySet[Any],
    in_full: Callable[[QuerySet[Any]], QuerySet[Any]] = QuerySet.all,
) -> Page:
    """Finds the page's ids first, so that only its own rows are joined to what `in_full` adds."""
    number = page_number(request)
    start = (number - 1) * PAGE_SIZE
    ids = list(records.values_list("pk", flat=True)[start : start + PAGE_SIZE + 1])
    has_next = len(ids) > PAGE_SIZE
    found = in_full(records.model._default_manager.all()).in_bulk(ids[:PAGE_SIZE])
    total = rough_count(records) if has_next or (start and not ids) else f"{start + len(ids):,}"
    return Page([found[pk] for pk in ids if pk in found], number, has_next, total)


class LongSelect(forms.Select):
    """Django renders a template for each option, which is slow for a thousand workers."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        options = (
            (key, " selected" if str(key) == str(value) else "", label)
            for key, label in self.choices
        )
        return format_html(
            '<select name="{}"{}>{}</select>',
            name,
            forms.utils.flatatt(self.build_attrs(self.attrs, attrs)),
            format_html_join("", '<option value="{}"{}>{}</option>', options),
        )


def account_choices(accounts: QuerySet[Account]) -> list[tuple[int, str]]:
    named = accounts.values_list("pk", "first_name", "last_name", "username")
    choices = [
        (pk, f"{first} {last} ({username})" if first or last else username)
        for pk, first, last, username in named
    ]
    return sorted(choices, key=lambda choice: choice[1].casefold())


def worker_choices(user: Account, asked: list[Any]) -> list[tuple[int, str]]:
    """Today's workers, and any former one whom an address asks for."""
    choices = account_choices(scope.workers_of(user))
    ids = {int(str(pk)[:18]) for pk in asked if str(pk).isdecimal()} - dict(choices).keys()
    return choices + (
        account_choices(scope.workers_known_to(user).filter(pk__in=ids)) if ids else []
    )


def choice(label: Any, field_name: str = "", **options: Any) -> django_filters.ChoiceFilter:
    options.setdefault("empty_label", ANY)
    return django_filters.ChoiceFilter(
        field_name or None, label=label, widget=LongSelect, **options
    )


def several(
    label: Any, choices: Any, method: str | None = None
) -> django_filters.MultipleChoiceFilter:
    widget = forms.CheckboxSelectMultiple
    return django_filters.MultipleChoiceFilter(
        label=label, choices=choices, widget=widget, distinct=False, method=method
    )


def day(label: Any, field_name: str, lookup: str, **options: Any) -> django_filters.DateFilter:
    widget = forms.DateInput({"type": "date"})
    possible = [MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(2200, 1, 1))]
    return django_filters.DateFilter(
        field_name, lookup, label=label, widget=widget, validators=possible, **options
    )


def in_words(field: forms.BoundField) -> str:
    given = field.data if isinstance(field.data, list) else [field.data]
    labels = {str(key): label for key, label in getattr(field.field, "choices", [])}
    return ", ".join(str(labels.get(value, value)) for value in given if value not in (None, ""))


class Filters(django_filters.FilterSet):
    """Read from the address. They describe a list, never a person."""

    def __init__(self, request: Any, records: QuerySet[Any]) -> None:
        super().__init__(request.GET, records, request=request)
        if "site" in self.filters:
            sites = scope.sites_of(request.user).values_list("pk", "name")
            self.filters["site"].extra["choices"] = list(sites)
        if of_workers := [name for name in WORKER_FILTERS if name in self.filters]:
            choices = worker_choices(request.user, [self.data.get(name) for name in of_workers])
            for name in of_workers:
                self.filters[name].extra["choices"] = choices

    @property
    def matching(self) -> QuerySet[Any]:
        """Nothing if a filter is wrong, since a list that ignored it would mislead."""
        return self.qs if self.is_valid() else self.queryset.none()

    @property
    def in_use(self) -> list[tuple[str, str]]:
        """Each filter that is set, and its value in words."""
        return [(field.label, shown) for field in self.form if (shown := in_words(field))]
