"""A family going through the journey: over plain HTTP, or in Chromium."""

from contextlib import contextmanager
from urllib.parse import urlsplit

import requests

from questionnaires.forms import NONE, UNKNOWN
from questionnaires.models import QUESTIONNAIRES, VERSIONS
from questionnaires.steps import Part
from tests.support.answers import memory_answers
from tests.support.server import wait_until

NEW_MARKS = "main :is(h1, .error):not([data-left])"
# What the pages ask beyond a file's columns.
USUAL = {
    "urgent_signs": [],
    "agreed": 1,
    "hindrances": [],
    "informant": "child",
    "informant_years": 50,
    "words_repeated": 1,
    "words_recalled": 2,
    "rapid_decline": 0,
    "history": [],
    "warning_signs": [],
    "everyday_factors": [],
}


def posted(step, answers):
    """What the page sends for these answers."""
    answers = USUAL | answers
    data = {name: answers.get(name) for name in step.fields}
    if len(data) == 1 and None in data.values():
        return {step.fields[0]: UNKNOWN, UNKNOWN: 1}
    return {name: "" if v is None else v or ([NONE] if v == [] else v) for name, v in data.items()}


class Family:
    """Subclasses say where it is (`path`), and how to `open` a page and `answer` a step."""

    @property
    def link(self):
        return "/".join(self.path.split("/")[:3]) + "/"

    @property
    def screen(self):
        return self.path.split("/")[-2]

    @property
    def step(self):
        versions = VERSIONS.get(self.path.split("/")[3], {})
        steps = [step for form in versions.values() for step in form.steps]
        return next((step for step in steps if step.slug == self.screen), None)

    def answer_all(self, answers, stop_at=None):
        """Answers until a screen asks nothing."""
        while (step := self.step) and step.slug != stop_at:
            self.answer(step, answers)
            assert self.step is not step, f"{step.slug} was not accepted"

    def do_half(self, part, answers):
        self.begin_half(part)
        self.answer_all(answers)

    def memory_check(self, answers, name=""):
        self.start("changes")
        self.answer_all(answers)
        self.both_halves(answers, name)

    def both_halves(self, answers, name=""):
        self.do_half(Part.ORIENTATION, answers)
        self.do_half(Part.INFORMANT, answers)
        self.finish(name)

    def fill(self, form, answers):
        self.open(f"{self.link}{form}/")
        self.answer_all(answers)
        self.finish()


class HttpFamily(Family):
    def start(self, reason, home="/"):
        self.open(home)
        self.post({"reason": reason})

    def answer(self, step, answers):
        self.post(posted(step, answers))

    def begin_half(self, part):
        first = QUESTIONNAIRES["memory"].steps_in(part)[0]
        self.open(f"{self.link}memory/{first.slug}/")

    def finish(self, name=""):
        assert self.screen == "check"
        self.post({"name": name})


class ClientFamily(HttpFamily):
    """Through Django's test client."""

    def __init__(self, client):
        self.client = client

    def arrive(self, response):
        self.response, self.path = response, response.request["PATH_INFO"]
        self.text = response.content.decode(errors="replace")
        return response

    def open(self, path):
        return self.arrive(self.client.get(path, follow=True))

    def post(self, data, path=None):
        return self.arrive(self.client.post(path or self.path, data, follow=True))


class RemoteFamily(HttpFamily):
    """Against a running server."""

    def __init__(self, base_url, language="en"):
        self.base_url = base_url
        self.session = requests.Session()
        self.session.headers["Accept-Language"] = language

    def arrive(self, response):
        response.raise_for_status()
        self.path, self.text = urlsplit(response.url).path, response.text

    def open(self, path):
        self.arrive(self.session.get(self.base_url + path))

    def post(self, data, path=None):
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"], "Origin": self.base_url}
        self.arrive(self.session.post(self.base_url + (path or self.path), data, headers=headers))

    def pdf(self):
        response = self.session.get(f"{self.base_url}{self.link}report.pdf")
        response.raise_for_status()
        return response.content


class PhoneFamily(Family):
    """By tapping in Chromium. `on_each_page` is called with the page after every move."""

    def __init__(self, page, base_url, on_each_page=lambda page: None):
        self.page, self.base_url, self.on_each_page = page, base_url, on_each_page

    @property
    def path(self):
        return urlsplit(self.page.url).path

    @property
    def text(self):
        return self.page.inner_text("main")

    def wait_until_saved(self):
        if self.page.url.startswith(self.base_url):
            wait_until(lambda: self.page.evaluate("localStorage.length === 0"), "saving", 30)

    def open(self, path):
        self.wait_until_saved()
        self.page.goto(self.base_url + path)
        self.on_each_page(self.page)

    @contextmanager
    def moving_on(self):
        """Waits for another screen, whether the server sends it or the script draws it."""
        marks = self.page.locator(NEW_MARKS)
        marks.evaluate_all("all => all.forEach((e) => (e.dataset.left = ''))")
        yield
        marks.first.wait_for()
        self.page.wait_for_load_state()
        self.on_each_page(self.page)

    def tap(self, selector):
        """With no pointer, since after each real tap the next is ignored for half a second."""
        target = self.page.locator(selector).first
        target.wait_for()
        with self.moving_on():
            target.dispatch_event("click")

    def start(self, reason, home="/"):
        self.open(home)
        self.tap(f"[name=reason][value={reason}]")
        self.page.wait_for_url("**/urgent_signs/")

    def answer(self, step, answers):
        data = posted(step, answers)
        if UNKNOWN in data:
            return self.tap(f"button[name={UNKNOWN}], button[value={UNKNOWN}]")
        for name, value in data.items():
            control = self.page.locator(f"[name={name}]").first
            if control.get_attribute("class") in ("option", "option chosen"):
                return self.tap(f"[name={name}][value='{value}']")
            if control.get_attribute("type"):
                for choice in value if isinstance(value, list) else [value]:
                    box = self.page.locator(f"[name={name}][value='{choice}']")
                    if not box.is_checked():
                        box.dispatch_event("click")
            else:
                control.fill(str(value))
        if data.get("urgent_signs", [NONE]) == [NONE]:
            return self.tap("main button.button")
        # The script says to get help at once, and then the server's result takes its place.
        self.page.locator("main button.button").first.dispatch_event("click")
        self.page.wait_for_url("**/result/")
        return self.on_each_page(self.page)

    def begin_half(self, part):
        self.tap(f"#{part} > a")

    def finish(self, name=""):
        self.page.fill("[name=name]", name)
        self.tap("#finish button")


def complete_memory_check(base_url, language="en"):
    """Returns the family at its result: `.text` is the page, `.link` its link, `.pdf()` the PDF."""
    family = RemoteFamily(base_url, language)
    family.memory_check(memory_answers(errors=3, points_worse=13))
    return family
