"""From the doorstep to the doctor to the home, on a real server whose days pass."""

import base64
import io
from datetime import UTC, datetime, timedelta

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.support.answers import memory_answers
from tests.support.browser import assert_accessible
from tests.support.factories import PASSWORD
from tests.support.field_app import PATIENCE, FieldApp
from tests.support.office import Office
from tests.support.server import Server

pytestmark = [pytest.mark.clinic, pytest.mark.browser]
WORRYING = memory_answers(errors=3, points_worse=13)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic")
    (folder / "days").write_text("0")
    settings = {"DJANGO_SETTINGS_MODULE": "tests.support.later_settings", "WEB_PROCESSES": "1"}
    with Server(folder, **settings) as server:
        yield server


@pytest.fixture(scope="module")
def office(server):
    with Office(server) as office:
        yield office


@pytest.fixture
def app(server, office, new_page):
    (server.data_dir / "days").write_text("0")
    return FieldApp(new_page(), server.url).sign_in(office.new_worker())


@pytest.fixture
def doctor(app, office):
    return office(
        "doctor = colleague(site); doctor.role = 'clinician'; doctor.save()",
        "doctor.facilities.set(site.facility_set.all())",
        "doctor.username",
    )


def opened(page, address, username):
    page.set_default_timeout(PATIENCE)
    page.goto(address)
    page.fill("[name=username]", username)
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    return page


def shows(page, text):
    expect(page.locator("body")).to_contain_text(text, timeout=PATIENCE)


def scanned(app):
    picture = app.page.eval_on_selector(".qr", "canvas => canvas.toDataURL()").partition(",")[2]
    image = Image.open(io.BytesIO(base64.b64decode(picture))).convert("L")
    return zxingcpp.read_barcode(image.resize((image.width * 6,) * 2, Image.NEAREST)).text


def slip_lines(app):
    return app.main.locator(".slip li").all_inner_texts()


def sign(page, value="dementia", note=""):
    page.check(f"[name=value][value={value}]")
    if value == "dementia":
        page.check("[name=severity][value=mild]")
    page.check("[name=ruled_out][value=delirium]")
    page.fill("[name=note]", note)
    page.click(".finding-form .button")
    page.locator(".messages").wait_for()


def test_from_a_referral_to_care_and_back_to_the_clinic(app, doctor, server, new_page):
    def days_later(days):
        (server.data_dir / "days").write_text(str(days))
        app.page.clock.set_system_time(datetime.now(UTC) + timedelta(days))
        return app.open().unlock().tasks()

    def sync():
        app.page.context.set_offline(False)
        app.sync().expect_waiting(0)
        app.page.context.set_offline(True)

    app.page.context.set_offline(True)
    app.register("Asha", outside_id="91-2345")
    app.screen(WORRYING)
    code = app.refer()
    first, where, why, scores = slip_lines(app)
    assert code in first and "/clinic/" in first and "Test clinic" in where and "signs" in why
    assert scores == "Orientation: 3 wrong of 11 · IQCODE 3.81"
    assert_accessible(app.page)
    address = scanned(app)
    assert address == f"{server.url}/clinic/#{code}"
    sync()

    clinic = opened(new_page(), address, doctor)
    shows(clinic, "3.81, from 16 of 16 items")
    shows(clinic, "Health id 91-2345")
    sign(clinic, note="Walk with her daily")
    shows(clinic, f"Signed by {doctor}")

    sync()
    assert app.tasks() == [["signed", "Asha"]]
    app.open_task("Asha")
    app.shows("Walk with her daily")
    assert_accessible(app.page)
    app.tap("read_it")
    expect(app.main).not_to_contain_text("Walk with her daily")
    assert days_later(13) == []
    assert days_later(14) == [["care_visit", "Asha"]]
    app.open_person("Asha")
    app.screen({"daily_problems": ["poor_sleep"]}, "care")
    sync()

    assert days_later(14 + 90) == []
    assert days_later(14 + 91) == [["care_visit", "Asha"]]
    app.open_person("Asha")
    visit = app.screen({"setbacks": ["falls"]}, "care")
    app.shows("New since the last visit: A fall")
    assert app.tasks() == [["refer", "Asha"]]
    app.open_task("Asha")
    assert app.page.url.endswith(visit)
    app.refer()
    assert slip_lines(app)[2] == "Follow-up: please review."
    sync()
    assert app.steps("Asha") == ["chase", "care_visit"]

    clinic = opened(new_page(), f"{server.url}/clinic/", doctor)
    clinic.get_by_role("link", name="Asha").first.click()
    shows(clinic, "A fall with an injury")
    shows(clinic, "Walk with her daily")
    assert_accessible(clinic)
    sign(clinic, "dementia")
    sync()
    assert app.steps("Asha") == ["care_visit"]


@pytest.mark.parametrize("language", ["en", "hi"])
def test_each_page_when_they_come_before_the_sync(language, app, doctor, office, server, new_page):
    if language != "en":
        app.switch_language(language)
    app.page.context.set_offline(True)
    codes = []
    for name in ("Asha", "Bina"):
        app.register(name)
        app.screen(WORRYING)
        codes.append(app.refer())
    assert_accessible(app.page)

    clinic = opened(new_page(locale=language), f"{server.url}/clinic/", doctor)
    for code, age in zip(codes, ("80", "60"), strict=True):
        clinic.fill("[name=code]", code.lower())
        clinic.press("[name=code]", "Enter")
        clinic.fill("[name=age]", age)
        clinic.check("[name=sex][value=female]")
        clinic.select_option("[name=village]", index=1)
        assert_accessible(clinic)
        clinic.press("[name=age]", "Enter")
        clinic.check("[name=value][value=dementia]")
        assert_accessible(clinic)
        sign(clinic)

    app.page.context.set_offline(False)
    app.sync().expect_waiting(0)
    assert (app.steps("Asha"), app.steps("Bina")) == (["care_visit"], ["chase"])
    clinic.reload()
    assert_accessible(clinic)
    clinic.get_by_role("link", name="Asha").click()
    clinic.locator("a[href$='/correct/']").wait_for()
    patient = clinic.url
    for page in ("", "correct/", "withdraw/"):
        clinic.goto(patient + page)
        assert_accessible(clinic)

    reviewer = office("r = colleague(site); r.role = 'reviewer'; r.save()", "r.username")
    console = opened(new_page(locale=language), f"{server.url}/staff/findings/", reviewer)
    console.get_by_role("link", name=codes[1]).wait_for()
    assert_accessible(console)
    console.get_by_role("link", name=codes[1]).click()
    console.get_by_label("Bina").check()
    assert_accessible(console)
    console.click("[name=place]")
    console.wait_for_url("**/people/**")
    assert app.sync().steps("Bina") == ["care_visit"]


def test_where_clinicians_are_blind_the_slip_gives_no_result(app, office):
    office("Site.objects.filter(pk=site.pk).update(clinicians_blind=True)")
    app.sync().register("Asha")
    app.screen(WORRYING)
    app.refer()
    assert slip_lines(app)[2:] == ["Please assess memory and thinking."]
