"""One screen of a questionnaire as a crispy form."""

from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import HTML, Div, Field, Fieldset, Layout
from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext as _

from questionnaires import fields
from questionnaires.models import Answers, Questionnaire
from questionnaires.steps import Step, Units
from questionnaires.validation import check

# What the page sends for "don't know" and "none of these", which differ from no answer at all.
UNKNOWN = "unknown"
NONE = "none"


class Question(forms.Field):
    """Carries what was typed. The questionnaire's own validation judges it."""

    def __init__(self, answer: fields.Answer, *, alone: bool) -> None:
        super().__init__(required=False, label=answer.verbose_name, help_text=answer.help_text)
        self.answer = answer
        self.alone = alone
        self.options = [(str(value), label) for value, label in answer.options]
        if isinstance(answer, fields.Signs):
            self.kind = "checkbox"
            self.options.append((NONE, _("None of these")))
            self.widget = forms.CheckboxSelectMultiple()
        elif self.options:
            self.kind = "tap" if alone else "radio"
            self.options += [(UNKNOWN, answer.unknown)] if answer.unknown else []
        else:
            self.kind = "textarea" if isinstance(answer, fields.Text) else "number"

    def as_typed(self, value: Any) -> Any:
        """A saved answer, as the page would send it."""
        if self.kind == "checkbox":
            return value or [NONE]
        if value is None:
            return UNKNOWN if self.options else ""
        return str(value)

    def clean(self, value: Any) -> Any:
        if self.kind == "checkbox":
            if not value:
                raise forms.ValidationError(_("Tick any that are true, or “None of these”."))
            if NONE in value and len(value) > 1:
                raise forms.ValidationError(_("Untick “None of these”, or untick the others."))
            return [sign for sign in value if sign != NONE]
        if self.options and value not in dict(self.options):
            raise forms.ValidationError(_("Choose an answer."))
        return value


def either_units(measure: Units) -> Fieldset:
    others = [HTML(format_html("<p>{}</p>", _("or"))), Div(*measure.pair, css_class="pair")]
    return Fieldset(str(measure.title), measure.single, *(others if measure.pair else []))


class StepForm(forms.Form):
    """When valid, `cleaned_data` holds this screen's answers."""

    def __init__(
        self,
        questionnaire: type[Questionnaire],
        step: Step,
        data: Any = None,
        saved: Answers | None = None,
    ) -> None:
        super().__init__(data)
        self.questionnaire, self.step = questionnaire, step
        self.age = {"age": (saved or {}).get("age")}
        # Empty where the turn is not yet known, for a phone to fill in.
        turn = step.shows and (saved or {}).get(step.shows.field)
        self.shown = step.shows.texts[turn - 1] if step.shows and turn else ""
        answer_fields = questionnaire.answer_fields()
        for name in step.fields:
            question = self.fields[name] = Question(answer_fields[name], alone=not step.title)
            if saved and name in saved:
                self.initial[name] = question.as_typed(saved[name])
        self.is_one_tap = question.kind == "tap"
        self.offers_unknown = question.kind == "number" and bool(question.answer.unknown)
        # Sent back with the form, so that a second Continue confirms these very values.
        self.queried, self.is_confirmed = "", False
        self.helper = FormHelper()
        rows = map(either_units, step.units) if step.units else map(Field, step.fields)
        self.helper.layout = Layout(*rows)

    @classmethod
    def of_answers(
        cls, questionnaire: type[Questionnaire], step: Step, given: Answers
    ) -> "StepForm":
        """For answers that a script has read, and had confirmed if they were unusual."""
        form = cls(questionnaire, step, {})
        form.is_confirmed = True
        for name, question in form.fields.items():
            assert isinstance(question, Question)
            if name in given and isinstance(given[name], list) == (question.kind == "checkbox"):
                form.data[name] = question.as_typed(given[name])  # type: ignore[index]
        return form

    def clean(self) -> Answers:
        if self.offers_unknown and UNKNOWN in self.data:
            return dict.fromkeys(self.step.fields)
        form = self.questionnaire
        typed = form.spread(dict(self.cleaned_data))
        # The age may have been given on another screen, and some answers must fit it.
        answers, errors, queries, _version = check(form.slug, self.age | dict(typed), form.version)
        queries = {name: query for name, query in queries.items() if name in self.fields}
        for name in self.step.required:
            if name in typed and answers[name] is None:
                errors.setdefault(name, _("Answer this question. A good guess is fine."))
        for name in typed.keys() & errors.keys():
            self.add_error(name, errors[name])
        if not (self.errors or self.is_confirmed):
            self.ask_to_confirm(queries, answers)
        # What was worked out from other answers is not saved, or it would outlive them.
        return {name: answers[name] if typed[name] != "" else None for name in typed}

    def ask_to_confirm(self, queries: dict[str, str], answers: Answers) -> None:
        self.queried = " ".join(f"{name}={answers[name]}" for name in queries)
        if self.queried != self.data.get("confirmed", ""):
            for name, query in queries.items():
                self.add_error(name, f"{query} {_('If it is right, press Continue again.')}")
