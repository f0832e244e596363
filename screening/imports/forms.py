"""The upload's form, and the questions of its preview."""

from copy import deepcopy
from typing import Any, cast

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from modeling.tables import TableError
from screening.imports import columns, work
from screening.imports.choices import DIFFERENT, SAME, Choices
from screening.imports.preview import Json
from screening.reading.dates import Order
from screening.reading.near_misses import NearMisses
from screening.records import scope
from screening.records.models import Account
from screening.staff.screening_filters import FORMS

KINDS = [(columns.PEOPLE, _("People")), *FORMS]
UNSAID, NOTHING, ADD = "(unsaid)", "(nothing)", "(add)"


def date_order(**options: Any) -> forms.ChoiceField:
    label = _("How are dates written?")
    return forms.ChoiceField(label=label, choices=Order.choices, required=False, **options)


class UploadForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What is in the file?"), choices=KINDS, widget=forms.RadioSelect
    )
    site = forms.TypedChoiceField(label=_("Site"), coerce=int)
    dates = date_order()
    file = forms.FileField(
        label=_("File"),
        help_text=_("CSV or a workbook, up to 100,000 rows and 20 MB."),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xlsm,.xlsb,.xls,.ods"}),
    )

    def __init__(self, user: Account, *args: Any) -> None:
        super().__init__(*args)
        self.sites = list(scope.sites_of(user).values_list("pk", "name"))
        unchosen = [] if len(self.sites) == 1 else [("", _("Choose a site"))]
        self.fields["site"].choices = [*unchosen, *self.sites]  # type: ignore[attr-defined]

    def clean_file(self) -> Any:
        try:
            work.LIMITS.check_bytes(self.cleaned_data["file"].size)
        except TableError as error:
            raise forms.ValidationError(error.translated(gettext)) from error
        return self.cleaned_data["file"]


class QuickSelect(forms.Select):
    """A template for each option takes a second, with a list for each of a form's columns."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = (
            (key, " selected" if key == value else "", label)
            for key, label in cast(list[tuple[str, Any]], self.choices)
        )
        listed = format_html_join("", '<option value="{}"{}>{}</option>', options)
        return format_html('<select name="{}" id="{}">{}</select>', name, attrs["id"], listed)


class PreviewForm(forms.Form):
    """Whatever is not sent stays as it was."""

    def __init__(
        self, preview: Json, upload: work.Upload, choices: Choices, may_add: bool, data: Any = None
    ) -> None:
        super().__init__(data, label_suffix="")
        self.choices, self.upload = choices, upload
        self.fields["dates"] = date_order(initial=upload.dates)
        self.fields["remember"] = forms.BooleanField(
            label=_("Remember these columns and values for this site"), required=False, initial=True
        )
        self.titles = columns.titles(upload.kind)
        self.columns = [
            (each, self.column(f"column{at}", each) if each["key"] else None)
            for at, each in enumerate(preview["columns"])
        ]
        self.read = [each for each in self.columns if each[0]["field"]]
        self.unread = [each for each in self.columns if not each[0]["field"]]
        self.values = [
            (each, self.value(f"value{at}", each, preview["options"], may_add))
            for at, each in enumerate(preview.get("values", ()))
        ]
        self.questions = [
            (each, self.question(f"person{at}", each))
            for at, each in enumerate(preview.get("questions", ()))
        ]
        others = [
            (UNSAID, _("Leave them out for now")),
            (SAME, _("They are the same people, where only one fits")),
            (DIFFERENT, _("They are different people")),
        ]
        label = _("All the rows that you have not answered")
        self.ask("others", label, others, choices.others or UNSAID)

    def ask(
        self, name: str, label: Any, options: Any, initial: str, widget: Any = QuickSelect
    ) -> Any:
        # As a function, so that Django goes through them only when they are shown or checked.
        self.fields[name] = forms.ChoiceField(
            label=label, choices=lambda: options, initial=initial, required=False, widget=widget
        )
        return self[name]

    def column(self, name: str, column: Json) -> Any:
        options = [(NOTHING, gettext("Not read")), *self.titles.items()]
        if column["likely"]:
            return self.ask(name, column["heading"], [(UNSAID, _("Choose")), *options], UNSAID)
        return self.ask(name, column["heading"], options, column["field"] or NOTHING)

    def value(self, name: str, value: Json, lists: Json, may_add: bool) -> Any:
        first, *others = value["columns"]
        options = [(UNSAID, _("Leave these rows out")), (NOTHING, _("Not given"))]
        if first == "village" and may_add and value["answer"] is None:
            options.append((ADD, _("Add it to the site's villages")))
        label = f"{self.titles[first]}{f' (+{len(others)})' if others else ''}: “{value['text']}”"
        initial = UNSAID if value["answer"] is None else value["answer"] or NOTHING
        return self.ask(name, label, [*options, *map(tuple, lists[first])], initial)

    def question(self, name: str, question: Json) -> Any:
        same = [(pk, gettext("The same as: %s") % text) for pk, text in question["people"]]
        label = gettext("Row %(number)s: %(row)s") % question
        options = [*same, (DIFFERENT, _("A different person"))]
        return self.ask(name, label, options, question["answer"], widget=forms.RadioSelect)

    def changed(self, field: Any) -> str | None:
        answer = self.cleaned_data[field.name] if field is not None else ""
        return answer if answer and answer != field.initial else None

    def new_villages(self) -> list[str]:
        return [each["text"] for each, field in self.values if self.changed(field) == ADD]

    def new_dates(self) -> str:
        return self.cleaned_data["dates"] if "dates" in self.data else self.upload.dates

    def habits(self) -> Choices:
        """What may be remembered. Passing over a column that may hold a sign is said each time."""
        choices = self.new_choices()
        choices.values.get("sex", {}).pop("m", None)  # In the next file it may be the other sex.
        if self.upload.kind != columns.PEOPLE:
            near_misses = NearMisses(self.upload.kind)
            for column, _field in self.columns:
                is_unread = choices.columns.get(column["key"]) == ""
                if is_unread and near_misses.likely_field(column["heading"]):
                    del choices.columns[column["key"]]
        return choices

    def new_choices(self) -> Choices:
        choices = deepcopy(self.choices)
        for column, field in self.columns:
            if answer := self.changed(field):
                choices.columns[column["key"]] = "" if answer == NOTHING else answer
        for value, field in self.values:
            for name in value["columns"] if (answer := self.changed(field)) else ():
                words = choices.values.setdefault(name, {})
                words.pop(value["word"], None)
                if answer and answer not in (UNSAID, ADD):
                    words[value["word"]] = "" if answer == NOTHING else answer
        for question, field in self.questions:
            if answer := self.changed(field):
                choices.people[question["key"]] = answer
        if answer := self.changed(self["others"]):
            choices.others = "" if answer == UNSAID else answer
        return choices
