"""The field app in Chromium, driven as a health worker would drive it."""

from django.utils import translation
from playwright.sync_api import expect

from screening.fieldwork.words import WORDS
from screening.instruments import INSTRUMENTS
from tests.support.answers import memory_answers, risk_answers
from tests.support.factories import PASSWORD
from tests.support.server import wait_until

PIN = "482913"
PATIENCE = 30_000
USUAL = {"agreed": 1, "informant": "child", "informant_years": 40, "rapid_decline": 0}

# Taps from inside the page, which is ten times quicker than one Playwright click for each answer.
ANSWER_QUESTIONS = """async ([answers, until]) => {
  let form, screens = 0;
  while ((form = document.querySelector("form[data-step]")) && form.dataset.step !== until) {
    if (++screens > 100) throw new Error(`${form.dataset.step} is asked again and again`);
    let isTapped = false;
    for (const control of [...form.elements].filter(({ name }) => name && name !== "unknown")) {
      const answer = answers[control.name];
      if (control.type === "checkbox") {
        if (control.checked !== (answer?.length ? answer : ["none"]).includes(control.value)) {
          control.click();
        }
        isTapped = !answer?.length;
      } else if (control.type === "submit") {
        if (control.value === String(answer ?? "unknown")) control.click();
        isTapped ||= control.value === String(answer ?? "unknown");
      } else control.value = answer ?? "";
    }
    const skip = form.dataset.step === "informant" ? "[name=unknown]" : ".button";
    if (!isTapped) form.querySelector(skip).click();
    while (form.isConnected) {
      const error = document.querySelector(".error, .trouble");
      if (error) throw new Error(`${form.dataset.step}: ${error.textContent}`);
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
}"""


SAVE_STORAGE = """async () => {
  const done = (request) => new Promise((end) => (request.onsuccess = () => end(request.result)));
  const database = await done(indexedDB.open("memorycheck-field"));
  const all = (name) => done(database.transaction(name).objectStore(name).getAll());
  const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const asText = (key, value) =>
    ["salt", "sealed"].includes(key) ? base64(new Uint8Array(value)) : value;
  return JSON.stringify({ vaults: await all("vaults"), rows: await all("rows") }, asText, 1);
}"""

LOAD_STORAGE = """async ({ vaults, rows }) => {
  const bytes = (base64) => Uint8Array.from(atob(base64), (sign) => sign.charCodeAt(0));
  const revive = (key, value) => (["salt", "sealed"].includes(key) ? bytes(value) : value);
  const request = indexedDB.open("memorycheck-field", 1);
  request.onupgradeneeded = () => {
    const fill = (name, keyPath, values) => {
      const store = request.result.createObjectStore(name, { keyPath });
      for (const value of values) store.put(JSON.parse(JSON.stringify(value), revive));
    };
    fill("vaults", "id", vaults);
    fill("rows", ["vault", "shelf", "id"], rows);
  };
  await new Promise((resolve) => (request.onsuccess = resolve));
  request.result.close();
}"""


class FieldApp:
    """Her site needs a village, and a facility if she is to refer anyone."""

    def __init__(self, page, url, language="en"):
        self.page, self.url, self.language = page, url, language
        self.main = page.locator("main")
        page.set_default_timeout(PATIENCE)
        page.on("dialog", lambda dialog: dialog.accept())

    def says(self, words, values=None):
        """A key of the app's words, or a lazy string, in the app's language."""
        with translation.override(self.language):
            text = str(WORDS.get(words, words) if isinstance(words, str) else words)
        return text if values is None else text % values

    def shows(self, text):
        expect(self.main).to_contain_text(text, timeout=PATIENCE)

    def wait_for(self, screen):
        self.page.locator(f"main[data-screen={screen}] h1").wait_for(state="attached")

    def tap(self, words):
        name = self.says(words)
        either = self.page.get_by_role("button", name=name).or_(
            self.page.get_by_role("link", name=name)
        )
        either.first.click()

    def go(self, screen, *parts):
        address = "/".join(["#", screen, *parts])
        self.page.evaluate(
            "to => { history.pushState(null, '', to); dispatchEvent(new Event('redraw')) }", address
        )
        self.wait_for(screen)

    def open(self):
        self.page.goto("about:blank")
        self.page.goto(f"{self.url}/field/")
        self.wait_for("lock")
        return self

    def open_updated(self):
        """
        Waits outside the app. With a debugger attached, as Playwright's is, Chromium can hang a
        page that opens during the handover of any service worker, even one of a single line.
        """
        self.page.goto(f"{self.url}/healthz")
        has_taken_over = """async () => {
          const { installing, waiting, active } = await navigator.serviceWorker.getRegistration(
            "/field/");
          return !installing && !waiting && active.state === "activated";
        }"""
        wait_until(lambda: self.page.evaluate(has_taken_over), "the new release")
        return self.open()

    def load_storage(self, stored):
        """Opens the app on what an earlier release kept in IndexedDB."""
        self.page.goto(f"{self.url}/field/manifest.json")
        self.page.evaluate(LOAD_STORAGE, stored)
        return self.open()

    def sign_in(self, username, password=PASSWORD, pin=PIN):
        """Returns once the app has synced and can work offline."""
        self.page.goto(f"{self.url}/staff/login/?next=/field/")
        self.page.fill("[name=username]", username)
        self.page.fill("[name=password]", password)
        self.page.press("[name=password]", "Enter")
        self.page.fill("[name=again]", pin)
        self.language = self.page.get_attribute("html", "lang")
        self.page.fill("[name=pin]", pin)
        self.tap("save")
        self.wait_for("today")
        self.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        return self.sync()

    def unlock(self, pin=PIN):
        self.page.fill("[name=pin]", pin)
        self.page.locator("header .count").wait_for()
        return self

    def lock(self):
        self.page.locator("header button").last.click()
        self.wait_for("lock")

    def switch_language(self, language):
        self.page.click(f"header button[lang={language}]")
        self.page.locator(f"header button[lang={self.language}]").wait_for()
        self.language = language

    def expect_waiting(self, visits):
        count = self.page.locator(".count")
        expect(count).to_have_text(self.says("waiting", visits), timeout=PATIENCE)

    def sync(self):
        """Presses "Send now" and waits for that try to end, however it ends."""
        self.go("phone")
        self.tap("send_now")
        self.page.get_by_role("button", name=self.says("send_now")).wait_for()
        return self

    def fill_details(self, name, age=82, sex="female", education_years=12, **others):
        self.go("register")
        typed = {"name": name, "age": age, "education_years": education_years, **others}
        for field, value in typed.items():
            self.page.fill(f"[name={field}]", str(value))
        if not self.page.input_value("[name=village]"):
            self.page.select_option("[name=village]", index=1)
        self.page.check(f"[name=sex][value={sex}]")
        self.page.check("[name=consent][value=own]")

    def register(self, name, **details):
        """Ends on their page, and returns their id."""
        self.fill_details(name, **details)
        self.tap("save")
        self.wait_for("person")
        return self.page.url.rpartition("/")[2]

    def open_person(self, name):
        self.go("people")
        self.page.fill("[name=search]", name)
        self.main.locator(".rows a").first.click()
        self.wait_for("person")

    def begin(self, form="memory"):
        """From a person's page."""
        self.tap(INSTRUMENTS[form].title)
        self.wait_for("check")

    def answer(self, answers, until=None):
        """Answers each question that comes, up to the step `until`."""
        self.page.evaluate(ANSWER_QUESTIONS, [USUAL | answers, until])

    def screen(self, answers=None, form="memory"):
        """From a person's page to the result. Returns the screening's id."""
        self.begin(form)
        self.answer(answers or (memory_answers() if form == "memory" else risk_answers()))
        self.wait_for("result")
        return self.page.url.rpartition("/")[2]

    def refer(self, reason=None):
        """From a result or a person's page to the slip. Returns its code."""
        self.tap("refer")
        if reason:
            self.page.fill("[name=reason]", reason)
        self.page.locator("[name=facility]").first.check()
        self.tap("save")
        return self.page.inner_text(".code")

    def choose(self, value):
        self.page.click(f"button[value='{value}']")

    def tasks(self):
        """Today's list: each line's kind, and whose it is."""
        self.go("today")
        read = "rows => rows.map(row => [row.dataset.task, row.querySelector('b').textContent])"
        return self.page.eval_on_selector_all("[data-task]", read)

    def steps(self, name):
        """All their next steps, due or not."""
        self.open_person(name)
        return self.page.eval_on_selector_all("[data-task]", "all => all.map(s => s.dataset.task)")

    def open_result(self, name):
        """Of their latest check."""
        self.open_person(name)
        self.main.locator("h2 + .rows a[href^='#/result/']").first.click()
        self.wait_for("result")

    def change_details(self, name, **typed):
        self.open_person(name)
        self.tap("change_details")
        for field, value in typed.items():
            if field == "sex":
                self.page.check(f"[name=sex][value={value}]")
            else:
                self.page.fill(f"[name={field}]", str(value))
        self.tap("save")
        self.page.locator("main:not([data-screen=details])").wait_for()

    def undo(self, name, fact):
        """Undoes, or puts back, their latest fact of a kind such as "left:died"."""
        self.open_person(name)
        self.tap("undo_something")
        self.main.locator(f"[data-fact='{fact}'] a").first.click()
        self.wait_for("undo")
        will_do = self.main.inner_text()
        self.main.locator("button.button").click()
        self.wait_for("person")
        return will_do

    def open_task(self, name):
        self.go("today")
        self.main.locator(".rows a", has_text=name).first.click()

    def change_answers(self, changes):
        """From the list of answers to the new result."""
        for name, value in changes.items():
            self.main.locator(f".rows a[href$='/{name}']").click()
            self.page.locator(f"form[data-step={name}]").wait_for()
            self.answer({name: value})
        self.tap("see_result")
        self.wait_for("result")

    def mend(self, name, changes):
        """Mends the visit that a reviewer returned. Returns the note as the phone showed it."""
        self.open_task(name)
        note = self.main.locator(".card.alert .note").first.inner_text()
        self.tap("mend")
        self.change_answers(changes)
        return note

    def record_outcome(self, name, state="attended", diagnosis="unknown"):
        """Of their latest referral."""
        self.open_person(name)
        self.tap("slip")
        self.page.click(f"button[value={state}]")
        if state == "attended":
            self.page.click(f"button[value={diagnosis}]")
        self.wait_for("today")
