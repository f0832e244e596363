"""A site's calibration and base rates, from the console to every door that scores."""

import io
import re

import pytest
from pypdf import PdfReader

from modeling.catalogue import bundled, parse
from questionnaires.validation import check
from screening.instruments.assess import assess
from screening.records import model_versions, services
from screening.records.model_versions import active_model
from screening.records.models import ModelVersion, Revision, Screening
from screening.records.reports import screening_report
from screening.results.base_rates import base_rate
from screening.results.pdf import report_pdf
from tests.support.answers import memory_answers, risk_answers
from tests.support.data_desk import csv_rows
from tests.support.factories import PersonFactory, SiteFactory, VillageFactory
from tests.support.local_models import RATES, local_model
from tests.support.studied_site import studied_site
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.review
USUAL = bundled("memory").version


def typed(rates=RATES, **changes):
    boxes = {
        f"{sex}_{place}": rate or ""
        for sex in ("female", "male")
        for place, rate in enumerate(rates[sex])
    }
    return {"source": rates["source"], **boxes, **changes}


def screen(site, admin, answers=None, form="memory"):
    checked, person = check(form, answers or memory_answers(1, 3)), PersonFactory(site=site)
    return services.screen(
        person=person, form=form, checked=checked, source="paper", day=site.today(), actor=admin
    )


def stored(model, admin):
    return f"/staff/models/memory/{model_versions.store(model=model, actor=admin).pk}/"


@pytest.mark.slow
def test_a_calibration_is_offered_previewed_activated_for_its_site_and_undone(
    site, desk, admin, worker
):
    studied_site(900, site=site)
    elsewhere, calibrate = SiteFactory(), f"/staff/accuracy/{site.pk}/calibrate/"
    worker.sites.add(elsewhere)
    far = VillageFactory(site=elsewhere)
    phone, answers = SyncClient.in_process(worker), memory_answers(1, 3)
    address = re.search(r'href="(/staff/models/memory/\d+/)"', desk.run(calibrate).html)[1]
    local = parse("memory", desk.download(f"{address}model.json")[1])
    assert local.version in desk.download(f"{address}card.md")[1].decode()
    assert local.document["calibration"]["intercept"] == pytest.approx(1.5, abs=0.5)
    assert active_model("memory", site.pk).version == USUAL

    changes = [
        (each.result["advice"], assess("memory", check("memory", each.answers), local).advice)
        for each in Revision.objects.all()
    ]
    more = sum(before != "see_doctor" == after for before, after in changes)
    page = desk.page(address)
    assert more > 0
    assert f"checks: 900. Newly sent to a doctor: {more}. No longer sent: 0." in page.text
    counts = [[each[side] for each in changes].count("no_signs") for side in (1, 0)]
    assert "No clear signs {} {}".format(*counts) in page.text
    assert "one site at a time" in desk.start(f"{address}?site=", sure="on").text

    desk.start(address, sure="on")
    near = site.village_set.first()
    visits = [phone.screen(phone.register(village=v.pk)["person_id"], answers) for v in (near, far)]
    phone.sync()
    results = [Screening.objects.get(pk=each["screening"]).latest().result for each in visits]
    assert [result["model"] for result in results] == [local.version, USUAL]
    assert phone.setup["site_models"] == {
        str(site.pk): {"memory": local.document},
        str(elsewhere.pk): {},
    }
    assert "Keep the model in use" in desk.run(calibrate).text

    for _ in range(2):
        desk.start(address, undo="")
    assert active_model("memory", site.pk).version == USUAL
    assert phone.sync().setup["site_models"][str(site.pk)] == {}
    (section,) = screening_report(Screening.objects.get(pk=visits[0]["screening"])).sections()
    assert (section.entry.model.version, "local doctors" in section.basis) == (local.version, True)


def test_the_preview_gives_the_mean_probability_by_either_model(site, desk, admin):
    answers, model = memory_answers(3, 13), local_model(-1)
    before = screen(site, admin, answers).probability
    after = assess("memory", check("memory", answers), model).probability
    page = desk.page(f"{stored(model, admin)}?site={site.pk}")
    assert f"20–50 {100 * after:.1f} {100 * before:.1f}" in page.text


def test_a_sites_own_rates_reach_its_results_which_say_so_for_good(site, desk, admin):
    address = f"/staff/accuracy/{site.pk}/base-rates/"
    desk.start(address, **typed())
    ours, theirs = screen(site, admin), screen(SiteFactory(), admin)
    risk = screen(site, admin, risk_answers(), "risk")
    assert ours.latest().result["base_rate"] == risk.latest().result["base_rate"] == 0.2
    desk.start(address, remove="")
    assert screen(site, admin).latest().result == theirs.latest().result

    assert RATES["source"] in desk.page(f"/staff/screenings/{ours.pk}/").text
    pages = PdfReader(io.BytesIO(report_pdf(screening_report(ours)))).pages
    for_doctor = "".join(pages[-1].extract_text().split())
    assert RATES["source"].replace(" ", "") in for_doctor
    assert ours.latest().result["model"] in for_doctor
    assert "CFAS II" in desk.page(f"/staff/screenings/{theirs.pk}/").text
    corrected = services.correct(
        screening=ours, checked=check("memory", memory_answers(2, 3)), actor=admin
    )
    assert corrected.latest().result["model"] == USUAL


def test_an_export_without_names_blurs_an_age_by_the_sites_own_rates(site, desk, admin):
    desk.start(f"/staff/accuracy/{site.pk}/base-rates/", **typed())
    screen(site, admin, memory_answers(age=97))
    (row,) = csv_rows(desk.export(identified=False).file("-memory-"))
    rates = active_model("memory", site.pk).base_rates
    assert float(row["base_rate"]) == pytest.approx(base_rate("GB", 90, "female", rates))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"source": " "}, "required"),
        ({"male_0": "95"}, "less than or equal to 80"),
        ({"male_0": "nan"}, "Enter a number"),
        ({"male_0": "", "male_1": "", "male_2": ""}, "Men: give at least 3"),
        ({"male_0": "30"}, "Check the order"),
        ({f"male_{place}": 0.1 + place / 20 for place in range(7)}, "look like fractions"),
    ],
)
def test_rates_that_cannot_be_right_are_refused_and_nothing_typed_is_lost(
    site, desk, changes, cause
):
    page = desk.start(f"/staff/accuracy/{site.pk}/base-rates/", **typed(**changes))
    assert (cause in page.text, 'value="40"' in page.html) == (True, True)
    assert active_model("memory", site.pk).version == USUAL


def test_a_calibration_is_never_put_with_other_rates_than_its_own(site, desk, admin):
    rates, address = f"/staff/accuracy/{site.pk}/base-rates/", stored(local_model(1), admin)
    desk.start(f"{address}?site={site.pk}", sure="on")
    assert "Stop using it at this site first" in desk.start(rates, **typed()).text
    desk.start(f"{address}?site={site.pk}", undo="")
    desk.start(rates, **typed())
    for where in (site.pk, ""):
        assert "other base rates" in desk.start(f"{address}?site={where}", sure="on").text
    assert not ModelVersion.objects.get().is_active

    fitting = local_model(1, rates=active_model("memory", site.pk).base_rates)
    desk.start(f"{stored(fitting, admin)}?site={site.pk}", sure="on")
    entry = screening_report(screen(site, admin)).entries[0]
    assert entry.result.model == entry.model.version == fitting.version
    assert entry.model.document == fitting.document


def test_an_old_candidate_does_not_bring_back_rates_that_were_removed(site, desk, admin):
    model = local_model(0.5, rates=RATES)
    model_versions.set_rates(site=site, rates=model.base_rates, actor=admin)
    candidate = model_versions.store(model=model, actor=admin, site=site)
    desk.start(f"/staff/accuracy/{site.pk}/base-rates/", remove="1")
    page = desk.start(f"/staff/models/memory/{candidate.pk}/", sure="on")
    assert model_versions.active_model("memory", site.pk).base_rates is None
    assert "Calibrate again" in page.text


def test_a_site_that_stops_its_model_keeps_its_rates_whatever_all_sites_use(site, desk, admin):
    own, common = local_model(0.5, rates=RATES), local_model(1)
    model_versions.set_rates(site=site, rates=own.base_rates, actor=admin)
    address = f"{stored(own, admin)}?site={site.pk}"
    desk.start(address, sure="on")
    desk.start(stored(common, admin), sure="on")

    page = desk.start(address, undo="")

    result = screen(site, admin).latest().result
    assert result["base_rate"] == 0.2
    assert f"{result['model']} now scores" in page.text
    desk.start(f"/staff/accuracy/{site.pk}/base-rates/", remove="")
    assert active_model("memory", site.pk).version == common.version
