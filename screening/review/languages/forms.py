"""Naming a language, uploading its wording, and vouching for it."""

import re
from typing import Any

from babel import Locale
from django import forms
from django.utils.translation import gettext_lazy as _

from questionnaires.spelling import label_key
from screening import languages
from screening.languages.installed import own_name

CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,4})?")


def codes_by_name() -> dict[str, str]:
    names = [*Locale("en").languages.items(), *languages.active().locale.languages.items()]
    return {label_key(name): code for code, name in names}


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
        typed = self.cleaned_data["code"]
        code = codes_by_name().get(label_key(typed), typed).lower().replace("_", "-")
        if not CODE.fullmatch(code):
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
