"""All of a screening's answers on one page, for a reviewer to correct."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from questionnaires import fields
from questionnaires.models import Answers, questionnaire_of
from questionnaires.models.base import ANSWERED_ON
from questionnaires.validation import Checked, check
from screening.records.models import Revision
from screening.staff.listing import LongSelect


def form_field(answer: fields.Answer, saved: Any) -> forms.Field:
    """Carries what was typed. The questionnaire's own validation judges it."""
    common = {"label": answer.short, "required": False, "initial": saved}
    options = dict(answer.options)
    if isinstance(answer, fields.Signs):
        options |= {sign: _("Yes") for sign in saved or [] if sign not in options}
        widget = forms.CheckboxSelectMultiple
        return forms.MultipleChoiceField(choices=options, widget=widget, **common)
    if options:
        options = {"": answer.display(None), **options}
        if saved is not None:
            options.setdefault(saved, saved)
        return forms.ChoiceField(choices=options, widget=LongSelect, **common)
    if isinstance(answer, fields.Text):
        return forms.CharField(widget=forms.Textarea({"rows": 3}), **common)
    common["initial"] = None if saved is None else str(saved)
    return forms.CharField(widget=forms.TextInput({"inputmode": "decimal"}), **common)


class CorrectionForm(forms.Form):
    """When valid, `checked` holds the corrected answers."""

    revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, form: str, revision: Revision, data: Any) -> None:
        super().__init__(data, initial={"revision": revision.number})
        self.form, self.saved, self.version = form, revision.answers, revision.form_version
        for name, answer in questionnaire_of(form, self.version).answer_fields().items():
            self.fields[name] = form_field(answer, self.saved.get(name))

    def check(self, answers: Answers) -> Checked:
        return check(self.form, answers, self.version)

    def derived(self) -> set[str]:
        """Answers that were worked out from others, and must follow a change to those."""
        return {
            name
            for name, value in self.saved.items()
            if isinstance(value, int | float)
            and self.check({**self.saved, name: None}).answers[name] == value
        }

    def clean(self) -> None:
        if self.errors:
            return
        derived = self.derived()
        kept = {name: value for name, value in self.saved.items() if name not in derived}
        self.changes = {name: self.cleaned_data[name] for name in self.changed_data}
        self.checked = self.check(kept | self.changes)
        for name, error in self.checked.errors.items():
            self.add_error(name, error)
        if not self.errors and self.checked.answers == self.check(kept).answers:
            raise ValidationError(_("Nothing was changed."))
        if ANSWERED_ON in self.saved:
            self.checked.answers[ANSWERED_ON] = self.saved[ANSWERED_ON]

    def on_top_of(self, revision: Revision) -> "CorrectionForm":
        """The same changes, not yet sent, over the answers that someone else saved meanwhile."""
        form = CorrectionForm(self.form, revision, None)
        form.initial = {**self.changes, **form.initial}
        return form
