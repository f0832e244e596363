"""A family that came by a site's link asks to be contacted."""

import unicodedata
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from screening.family.access import OWNER, opened_by
from screening.family.asking import posted
from screening.family.standing import Standing
from screening.matching.phones import SHORTEST, national_digits
from screening.records import services
from screening.records.models import Journey, Link, Person, Village

NOT_LISTED = "other"
# What the worker's own checks would otherwise ask again.
FROM_THE_ANSWERS = ("sex", "education_years")


class ContactForm(forms.Form):
    name = forms.CharField(
        label=_("Their name"), max_length=100, widget=forms.TextInput({"class": "wide"})
    )
    age = forms.IntegerField(
        label=_("How old are they?"),
        widget=forms.TextInput({"class": "number", "inputmode": "numeric"}),
    )
    phone = forms.CharField(
        label=_("A phone number to call"), max_length=30, widget=forms.TextInput({"type": "tel"})
    )
    village = forms.ChoiceField(label=_("Their village or area"))
    household = forms.CharField(
        label=_("How to find their home (optional)"),
        max_length=100,
        required=False,
        widget=forms.TextInput({"class": "wide"}),
    )
    consent = forms.ChoiceField(
        label=_("Who agreed to this?"),
        choices={
            Person.Consent.OWN: _("They agreed themselves"),
            Person.Consent.PROXY: _("A relative or carer agreed for them"),
        },
        widget=forms.RadioSelect,
        error_messages={"required": _("We can only call if someone has agreed.")},
    )

    def __init__(self, data: Any, journey: Journey, given: dict[str, Any]) -> None:
        initial = given | {"age": given.get("stated_age") or journey.answers.get("age")}
        initial |= {"age": initial["age"] and int(initial["age"]), "consent": None}
        if "phone" in given:
            initial["village"] = given.get("village") or NOT_LISTED
        super().__init__(data, initial=initial)
        self.villages = {str(v.pk): v for v in Village.objects.filter(site=journey.person.site_id)}
        fields: Any = self.fields
        fields["village"].choices = {"": "", **self.villages, NOT_LISTED: _("Not in this list")}

    def clean_phone(self) -> str:
        typed = self.cleaned_data["phone"]
        if any(map(str.isalpha, typed)) or len(national_digits(typed)) < SHORTEST:
            raise forms.ValidationError(_("Enter the whole phone number, in digits."))
        return "".join(str(unicodedata.digit(sign, sign)) for sign in typed)

    def clean_village(self) -> Village | None:
        return self.villages.get(self.cleaned_data["village"])


@opened_by(OWNER)
def contact(request: HttpRequest, link: Link) -> HttpResponse:
    journey, person = link.journey, link.journey.person
    if person.site_id is None:
        raise Http404
    standing, is_withdrawal = Standing(person), "withdraw" in request.POST
    form = ContactForm(None if is_withdrawal else posted(request), journey, standing.details_given)
    refused = ""
    try:
        if is_withdrawal:
            services.withdraw_request(person=person)
            return redirect("family:resume", link.token)
        if form.is_valid():
            known = {name: journey.answers.get(name) for name in FROM_THE_ANSWERS}
            details = {name: answer for name, answer in known.items() if answer is not None}
            services.ask_for_contact(person=person, details=details | form.cleaned_data)
            return redirect("family:contact", link.token)
    except services.Refused as refusal:
        if refusal.field in form.fields:
            form.add_error(refusal.field, refusal.message)
        else:
            refused = refusal.message
    context = {"link": link, "standing": standing, "form": form, "refused": refused}
    return render(request, "family/contact.html", context)
