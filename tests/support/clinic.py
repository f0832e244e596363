"""A clinician at her pages, through Django's test client."""

from django.test import Client

from tests.support import factories
from tests.support.console import filled_in

DEMENTIA = {"value": "dementia", "severity": "mild"}


def signed_in(role, *sites):
    client = Client()
    client.account = factories.AccountFactory(role=role, sites=sites)
    client.force_login(client.account, "django.contrib.auth.backends.ModelBackend")
    return client


def address_of(response):
    return response.request["PATH_INFO"]


class Clinician:
    def __init__(self, facility):
        self.facility, self.client = facility, signed_in("clinician", facility.site)
        self.account = self.client.account
        self.account.facilities.add(facility)

    def open(self, address="/clinic/"):
        return self.client.get(address, follow=True)

    def look_up(self, code, **bearer):
        """Gives the age, sex and village only if it is asked for them."""
        page = self.client.post("/clinic/code/", {"code": code}, follow=True)
        if bearer and page.resolver_match.url_name == "describe":
            return self.client.post(address_of(page), bearer, follow=True)
        return page

    def typed(self, page, **finding):
        sent = filled_in(self.client, address_of(page), **finding)
        return {name: value for name, value in sent.items() if value is not None}

    def sign(self, page, **finding):
        return self.client.post(address_of(page), self.typed(page, **finding), follow=True)

    def correct(self, page, **changes):
        return self.sign(self.open(f"{address_of(page)}correct/"), **changes)

    def withdraw(self, page):
        return self.client.post(f"{address_of(page)}withdraw/", follow=True)

    def expected(self):
        return [referral.person.name for referral in self.open().context["page"].rows]
