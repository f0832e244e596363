"""Every address in the URL table, rendered: English on it escaped marking, or translating."""

import re
from html.parser import HTMLParser

import pytest
from django.apps import apps
from django.db import transaction
from django.test import Client

from screening.languages import Readers, installed
from screening.languages.choice import readers_of
from screening.records.models import Account
from tests.screening.review.test_every_url import ADDRESSES, ids, quick_pdf  # noqa: F401
from tests.support.answers import memory_answers
from tests.support.hindi import NAME, english_in
from tests.support.journey import ClientFamily
from tests.support.languages import CODE, FAMILIES, WORKERS, Translator, filled

pytestmark = [pytest.mark.review, pytest.mark.slow]

# Columns that hold what people typed, or an id that a page shows as it is.
TYPED = re.compile(r"(user|first_|last_)?name|household|code|time_zone|version|rejected_because")
UNREAD = {"script", "style", "code", "pre", "samp"}
# Names of programs and files; time zones; codes of countries and languages; ids.
NO_WORDING = (
    r"\b(Chrome|ZIP|R4|AUC|HTTP|OpenAPI|Retry-After|null|model\.json|calibrate|train"
    r"|IST|UTC|IN|GB|US|en|ml|es-MX|True|([a-z]+-)?[\da-f-]{8,36})\b"
)


class Words(HTMLParser):
    """With what only a screen reader says, and without what is marked as another language."""

    def __init__(self, page, language):
        super().__init__()
        self.language, self.found, self.skipping, self.depth = language, [], None, 0
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        is_foreign = tag != "html" and given.get("lang", self.language) != self.language
        if not self.skipping and (tag in UNREAD or is_foreign):
            self.skipping = tag
        self.depth += tag == self.skipping
        for name in ("aria-label", "alt", "placeholder", "title", "data-label"):
            self.handle_data(given.get(name) or "")

    def handle_endtag(self, tag):
        self.depth -= tag == self.skipping
        if not self.depth:
            self.skipping = None

    def handle_data(self, data):
        if not self.skipping:
            self.found.append(data)


def typed_by_people():
    texts = {
        value
        for model in apps.get_app_config("records").get_models()
        for field in model._meta.concrete_fields
        if TYPED.fullmatch(field.name)
        for value in model.objects.values_list(field.name, flat=True)
        if isinstance(value, str) and value
    }
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))


def replies_to(address, values, clients):
    """By GET, and by an empty POST for its errors, from the first who is let in."""
    path = "/" + address.template % values
    for client in clients:
        replies, cookies = [], str(client.cookies["sessionid"].value)
        for method in (client.get, client.post):
            client.cookies["sessionid"] = cookies
            with transaction.atomic():
                replies.append(method(path, follow=method == client.post))
                transaction.set_rollback(True)
        client.cookies["sessionid"] = cookies
        if replies[0].status_code != 403:
            break
    return replies


def english_on_pages(language, readers, values, clients):
    for client in clients:
        client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    family = ClientFamily(Client(HTTP_ACCEPT_LANGUAGE=language))
    family.memory_check(memory_answers(3, 13, warning_signs=["fire"]), name=NAME)
    own = {"token": family.link.split("/")[2], "slug": "iqcode_1"}
    typed, english, pages = typed_by_people(), {}, 0
    for address in ADDRESSES:
        if readers_of(f"/{address.template}") > readers:
            continue
        given = values | own if address.among("family:.*") else values
        given = given | {"code": "hi"} if "languages/" in address.template else given
        for reply in replies_to(address, given, clients):
            is_page = reply.get("Content-Type", "").startswith("text/html") and reply.getvalue()
            if (
                is_page
                and reply.status_code != 405
                and readers_of(reply.request["PATH_INFO"]) <= readers
            ):
                text = re.sub(
                    f"{typed}|{NO_WORDING}", " ", " ".join(Words(reply.text, language).found)
                )
                english.setdefault(address.name, set()).update(english_in(text))
                pages += 1
    return {name: words for name, words in english.items() if words}, pages


@pytest.fixture
def everyone(sign_in, site):
    yield [sign_in(role, [site]) for role in Account.Role.values]
    installed.install()


def test_no_page_shows_english_in_hindi(ids, everyone):  # noqa: F811
    english, pages = english_on_pages("hi", Readers.STAFF, ids, everyone)
    assert not english, "\n".join(f"{page}: {sorted(words)}" for page, words in english.items())
    assert pages > len(ADDRESSES)


@pytest.mark.parametrize(
    ("readers", "groups"), [(Readers.FAMILIES, FAMILIES), (Readers.WORKERS, WORKERS)]
)
def test_the_sheets_groups_hold_all_that_their_readers_meet(ids, everyone, readers, groups):  # noqa: F811
    translator = Translator(everyone[0])
    translator.publish(filled(translator.download(), groups))
    english, pages = english_on_pages(CODE, readers, ids, everyone)
    assert not english, "\n".join(f"{page}: {sorted(words)}" for page, words in english.items())
    assert pages > 30
    if readers == Readers.WORKERS:
        assert sentences_in(Client().get(f"/field/pack/{CODE}").json() | {"languages": {}}) == set()


def sentences_in(pack):
    """Codes have no capital letter. Every English label has one, or is made of several words."""
    if isinstance(pack, str):
        text = " ".join(Words(pack, CODE).found)
        words = english_in(re.sub(r"%(\(\w+\))?(\.\d)?[sdf]", "", text))
        is_wording = any(word.istitle() for word in words) or (len(words) > 1 and " " in text)
        is_a_pattern = "(?" in pack
        return {pack} if is_wording and not is_a_pattern else set()
    inner = pack.values() if isinstance(pack, dict) else pack if isinstance(pack, list) else []
    return set().union(*map(sentences_in, inner))
