"""The same work through real processes, and the pages in Chromium."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from screening.imports.storing import MANY_ROWS
from tests.support.answers import memory_answers
from tests.support.browser import assert_accessible
from tests.support.data_desk import RemoteDesk, csv_rows
from tests.support.server import Server
from tests.support.services import CeleryWorker, Postgres, Redis
from tests.support.spreadsheets import csv_bytes, lines_of

pytestmark = [pytest.mark.review, pytest.mark.services]
PATIENCE_MS = 60_000
IN_SHORT_PAGES = """
from screening.exports import paging, records, unidentified
paging.ROWS_A_QUERY = 37
every = Screening.objects.all()
for disguise in (None, unidentified.Disguise()):
    ids = [row["id"] for rows in records.record_batches(every, disguise, id, id) for row in rows]
    print(len(ids) == len(set(ids)) == every.count())"""
# PostgreSQL lists them by a function of its own.
PROBABILITIES_OF_THE_EXAMINED = """
from screening.accuracy.study import EXAMINED, Study
studies = [Study(site) for site in Site.objects.all()]
listed = [p for study in studies for p in study.sample.probability[study.sample.examined] if p >= 0]
stored = [c.probability for study in studies for c in study.firsts.filter(EXAMINED)]
print(len(listed) > 1, sorted(listed) == sorted(filter(None, stored)))"""


def paper_forms(surname, count, **last_row):
    rows = [
        {"name": f"{surname} {number}", "taken_on": "2026-06-25", **memory_answers(number % 12)}
        for number in range(count)
    ]
    return csv_bytes(lines_of([*rows[:-1], rows[-1] | last_row]))


def filled(server):
    server.password = server.manage("demo", "--screenings", 300).split()[-1]
    return server


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with filled(Server(tmp_path_factory.mktemp("demo"))) as server:
        yield server


def import_then_export(desk):
    previews = [desk.preview(paper_forms("Papersen", 600), site_id=1) for _ in range(2)]
    at_once = [
        desk.start(f"{preview.path.replace('tasks', 'imports')}confirm/") for preview in previews
    ]
    # The second is checked again instead, if the first has stored some rows by then.
    first, _second = (desk.finished(page.path) for page in at_once)
    assert "The import is finished" in first.text
    for identified in (False, True):
        rows = csv_rows(desk.export(identified=identified, site=1).file("-memory-"))
        assert sum(row["source"] == "paper" for row in rows) == 600
    assert sum(row["name"].startswith("Papersen") for row in rows) == 600


def import_on_two_processes(desk):
    """Some come twice, far apart, so each batch must find those before it stored."""
    visits = [(number, "2026-01-25") for number in range(MANY_ROWS - 1000)]
    visits += [(number, "2026-06-25") for number in range(0, MANY_ROWS - 1000, 4)]
    rows = [
        {"name": f"Largesen {number}", "taken_on": day, **memory_answers(number % 12)}
        for number, day in visits
    ]
    assert len(rows) >= MANY_ROWS
    desk.preview(csv_bytes(lines_of(rows)), site_id=2).confirm()
    exported = csv_rows(desk.export(identified=True, site=2).file("-memory-"))
    found = [row for row in exported if row["source"] == "paper"]
    assert sorted((row["name"], row["taken_on"]) for row in found) == sorted(
        (row["name"], row["taken_on"]) for row in rows
    )
    assert len({row["person_id"] for row in found}) == MANY_ROWS - 1000


def test_a_large_import_is_stored_whole_and_once(tmp_path):
    with filled(Server(tmp_path)) as server:
        import_on_two_processes(RemoteDesk(server, "demo-admin", server.password))


def test_an_import_and_an_export_without_redis(demo):
    import_then_export(RemoteDesk(demo, "demo-admin", demo.password))


def test_an_import_and_an_export_through_redis_celery_and_postgresql(tmp_path):
    with ExitStack() as running:
        postgres, redis = running.enter_context(Postgres()), running.enter_context(Redis())
        server = Server(tmp_path, DATABASE_URL=postgres.migrated_database(), REDIS_URL=redis.url)
        desk = RemoteDesk(running.enter_context(filled(server)), "demo-admin", server.password)
        month = desk.page("/staff/monthly-report/").html.split('" selected')[0][-10:]
        report = desk.start("/staff/monthly-report/", month=month, version="exact")
        assert "Diagnoses against" in desk.page("/staff/dashboard/").text
        assert "Waiting" in desk.page(report.path).text

        with CeleryWorker(server):
            import_then_export(desk)
            import_on_two_processes(desk)
            assert len(desk.finished(report.path).files()) == 4
        assert server.python(IN_SHORT_PAGES).split() == ["True", "True"]
        assert server.python(PROBABILITIES_OF_THE_EXAMINED).split() == ["True", "True"]


def signed_in(new_page, demo, path, **options):
    page = new_page(**options)
    page.goto(demo.url + path)
    page.fill("[name=username]", "demo-admin")
    page.fill("[name=password]", demo.password)
    page.press("[name=password]", "Enter")
    page.wait_for_url(demo.url + path)
    return page


@pytest.mark.browser
def test_the_dashboard_draws_on_a_phone_and_a_bar_opens_its_list(new_page, demo):
    page = signed_in(new_page, demo, "/staff/dashboard/")
    complaints = []
    page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    page.reload()
    expect(page.locator(".js-plotly-plot .barlayer")).to_have_count(1, timeout=PATIENCE_MS)
    assert_accessible(page)
    assert complaints == []

    for question in ("#reach", "#funnel"):
        expect(page.locator(f"{question} b").first).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollHeight") < 2000

    page.get_by_role("link", name="Advice given").click()
    page.wait_for_url("**/advice/#chart")
    page.locator("#chart .point").first.click(force=True, timeout=PATIENCE_MS)
    page.wait_for_url("**/screenings/?state=counted&kind=check&advice=no_signs")


@pytest.mark.browser
def test_importing_on_a_phone(new_page, demo):
    page = signed_in(new_page, demo, "/staff/imports/")
    page.get_by_text("Templates and columns").click()
    assert_accessible(page)
    page.get_by_label("Memory check").check()
    page.get_by_label("Site").select_option(label="Demo Vale")
    file = paper_forms("Phonesen", 3, age="x" * 80)
    page.set_input_files("[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": file})
    page.get_by_role("button", name="Check the file").click()
    confirm = page.get_by_role("button", name="Import 2 rows")
    confirm.wait_for(timeout=PATIENCE_MS)
    assert_accessible(page)
    confirm.click()
    page.get_by_text("The import is finished").wait_for(timeout=PATIENCE_MS)
    assert_accessible(page)


@pytest.mark.browser
def test_exporting_and_cancelling_on_a_phone(new_page, demo):
    page = signed_in(new_page, demo, "/staff/exports/")
    assert_accessible(page)
    page.get_by_label("A PDF for each").check()
    page.get_by_label("Include names").check()
    page.get_by_role("button", name="Start the export").click()
    expect(page.locator("progress[value]")).to_be_visible(timeout=PATIENCE_MS)
    assert_accessible(page)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()

    page.get_by_role("link", name="Start another").click()
    page.get_by_role("button", name="Start the export").click()
    page.get_by_text("Your files are ready").wait_for(timeout=PATIENCE_MS)
    assert_accessible(page)


@pytest.mark.browser
def test_a_task_shows_its_files_without_scripts(new_page, demo):
    page = signed_in(new_page, demo, "/staff/dashboard/", java_script_enabled=False)
    expect(page.locator("#reach")).to_contain_text("People screened")
    page.get_by_role("link", name="Monthly report").click()
    page.get_by_role("button", name="Save report").click()
    with page.expect_download(timeout=PATIENCE_MS) as download:
        page.get_by_role("link", name=".pdf").click(timeout=PATIENCE_MS)
    assert download.value.path().read_bytes().startswith(b"%PDF")
