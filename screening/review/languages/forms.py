"""Naming a language, uploading its wording, and vouching for it."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from screening.languages.installed import own_name
from screening.languages.names import code_of


class NewLanguageForm(forms.Form):
    code = forms.CharField(
        label=_("Language"),
        help_text=_("Its name or its code, such as Malayalam, ml or es-MX."),
        max_length=60,
    )
    name = forms.CharField(
        label=_("Its name, as its speakers write it"),
        help_text=_("Leave this empty to use the usual name."),
        max_length=40,
        required=False,
    )

    def clean_code(self) -> str:
        if not (code := code_of(self.cleaned_data["code"])):
            raise forms.ValidationError(_("We know no language of that name. Give its code."))
        return code

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if "code" in given and "name" in given:
            given["name"] = given["name"] or own_name(given["code"])[:40]
            if not given["name"]:
                self.add_error("name", _("We have no name for this language. Please give it."))
        return given


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("The spreadsheet"),
        help_text=_("Its lines are added to the draft. Nobody sees them until you publish."),
        widget=forms.FileInput({"accept": ".xlsx,.xls,.ods,.csv"}),
    )


class PublishForm(forms.Form):
    reviewed_by = forms.CharField(
        label=_("Who reviewed this wording?"),
        help_text=_("A person or an organisation. Every page and report will name them."),
        max_length=120,
        widget=forms.TextInput({"class": "wide", "dir": "auto"}),
    )
    is_by_model = forms.BooleanField(
        label=_("A computer translated some of it first"), required=False
    )
