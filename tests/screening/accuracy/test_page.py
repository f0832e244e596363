"""The page, its report and the export, against counts made here from the stored facts."""

import io
import json
import math
import re
from datetime import timedelta

import pandas as pd
import pytest
from django.core.management import call_command
from pypdf import PdfReader
from sklearn.metrics import brier_score_loss, roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from screening.records.models import Fact, Revision
from tests.support.answers import memory_answers
from tests.support.data_desk import Desk
from tests.support.factories import AccountFactory, PersonFactory, SiteFactory, make_screening
from tests.support.studied_site import studied_site

pytestmark = pytest.mark.review
LEVELS = ["see_doctor", "follow_up", "no_signs"]


def from_facts():
    """A row for each person, who must have had one check and nothing undone."""
    people = {
        revision.screening.person_id: revision.answers
        | revision.result
        | {"language": revision.screening.language, "dementia": math.nan}
        for revision in Revision.objects.select_related("screening")
    }
    for fact in Fact.objects.all():
        people[fact.person_id][fact.kind] = 1
        if fact.kind == "finding" and fact.data["signed"]:
            people[fact.person_id]["dementia"] = fact.data["value"] == "dementia"
            people[fact.person_id]["blind"] = int(fact.data["blind"])
    return pd.DataFrame(people.values()).astype({"dementia": float})


def examined(people):
    """With Begg and Greenes' weights. Here the referred are those advised to see a doctor."""
    shares = people["dementia"].notna().groupby(people["advice"]).transform("mean")
    return people.assign(weight=1 / shares).dropna(subset="dementia")


def shares(seen):
    """The page's five figures, each as its numerator and denominator."""
    sent, has = seen["advice"] == "see_doctor", seen["dementia"] == 1
    pairs = [(sent, has), (~sent, ~has), (has, sent), (~has, ~sent), (has, has | ~has)]
    return [(seen["weight"][hit & of].sum(), seen["weight"][of].sum()) for hit, of in pairs]


def percent(part, whole=1):
    return f"{100 * part / whole:.1f}%"


def numbers_in(page, element):
    end = {"flow": "</div>\\s*</div>\\s*</div>", "scores": "</p>"}.get(element, "</table>")
    part = re.search(f'(?s)id="{element}">(.*?){end}', page.html)[1]
    return re.findall(r"\d[\d,]*(?:\.\d+)?%?", re.sub("<[^>]+>", " ", part))


def add_checks_that_do_not_count(site):
    today, again = site.today(), Revision.objects.first().screening.person
    make_screening(again, memory_answers(9, 30), taken_on=today)
    for fields in (
        {"answers": memory_answers(urgent_signs="yes")},
        {"answers": {"age": 82, "country": "IN"}},
        {"review_state": "rejected"},
        {"source": "family"},
        {"taken_on": site.sample_since - timedelta(1)},
    ):
        make_screening(PersonFactory(site=site), **{"taken_on": today} | fields)
    make_screening(PersonFactory(), taken_on=today)


@pytest.mark.slow
def test_every_figure_equals_a_count_from_the_facts(site, desk, tmp_path):
    studied_site(900, site=site)
    people = from_facts()
    seen = examined(people)
    add_checks_that_do_not_count(site)
    page = desk.page(f"/staff/accuracy/{site.pk}/")

    flow = [903, 1, 1, 1, 900]
    for level in (people[people["advice"] == advice] for advice in LEVELS):
        outcomes, referred = level["dementia"], level["referred"].notna() & level["drawn"].isna()
        flow += [len(level), referred.sum(), *level[["drawn", "invitation_declined"]].count()]
        flow += [outcomes.isna().sum(), outcomes.count(), *((outcomes == n).sum() for n in (1, 0))]
    assert numbers_in(page, "flow") == [str(count) for count in flow]
    assert f"scores: {seen['blind'].sum():.0f} of {len(seen)}." in page.text

    shown = numbers_in(page, "measures")
    for row, (corrected, raw) in enumerate(
        zip(shares(seen), shares(seen.assign(weight=1)), strict=True)
    ):
        value, low, high, *uncorrected = shown[6 * row : 6 * row + 6]
        ends = [f"{100 * end:.1f}" for end in proportion_confint(*raw, method="wilson")]
        assert (value, uncorrected) == (percent(*corrected), [percent(*raw), *ends])
        assert float(low) < float(value[:-1]) < float(high)

    weighted = {"y_true": seen["dementia"], "sample_weight": seen["weight"]}
    area = roc_auc_score(y_score=seen["probability"], **weighted)
    brier = brier_score_loss(y_proba=seen["probability"], **weighted)
    assert numbers_in(page, "scores")[::3] == [f"{area:.2f}", f"{brier:.3f}"]
    bands = []
    for _edges, band in seen.groupby(pd.cut(seen["probability"], [0, 0.01, 0.05, 0.2, 0.5, 1])):
        means = [band[name] @ band["weight"] for name in ("probability", "dementia")]
        given, found = (percent(mean, band["weight"].sum()) for mean in means)
        bands += [[given, str(len(band)), found]] * (len(band) >= 10)
    shown = numbers_in(page, "bands")
    assert [shown[start : start + 3] for start in range(0, len(shown), 5)] == bands

    for name, group in {
        "Men": people.query("sex == 'male'"),
        "Under 5 years of school": people.query("education_years < 5"),
        "Asked in हिंदी": people.query("language == 'hi'"),
    }.items():
        found, cleared = (percent(*pair) for pair in shares(examined(group))[:2])
        counts = f"{group['dementia'].count()} examined of {len(group)}"
        assert re.search(rf"{name} {counts} {found} \S+ {cleared}", page.text), name
    few = people.query("language == 'en'").groupby("advice")["dementia"].count()
    assert re.search(rf"English \d+ examined of 90 Needs {(30 - few).sum()} more", page.text)

    _name, pdf = desk.download(f"/staff/accuracy/{site.pk}/report.pdf")
    report = " ".join(" ".join(p.extract_text() for p in PdfReader(io.BytesIO(pdf)).pages).split())
    for words in (
        *(percent(*pair) for pair in shares(seen)),
        f"People 900 {len(seen)}",
        f"Dementia {seen['dementia'].sum():.0f}",
        f"(quartiles) {people['age'].median():g} (",
        "with a chance of 30%",
        "simulations only",
    ):
        assert words in report

    for kind, identified in (("csv", True), ("csv", False), ("xlsx", False)):
        export = desk.export(kind, identified, site=site.pk, date_from=site.sample_since)
        path = tmp_path / f"export.{kind}"
        path.write_bytes(export.file("-memory-" if kind == "csv" else "xlsx"))
        call_command("evaluate", "memory", "--data", path, "--json", stdout=(out := io.StringIO()))
        found = json.loads(out.getvalue())
        sensitivity, specificity = (part / whole for part, whole in shares(seen)[:2])
        expected = {"sensitivity": sensitivity, "specificity": specificity, "screened": 900}
        for name, value in (expected | {"auc": area, "brier": brier}).items():
            assert found[name] == pytest.approx(value, abs=1e-3), (kind, name)


def test_with_too_few_it_says_what_is_needed_and_gives_no_figure(site, desk):
    address = f"/staff/accuracy/{site.pk}/"
    assert "Too few have been examined" in desk.page(address).text
    assert desk.download(f"{address}report.pdf")[1].startswith(b"%PDF")
    studied_site(200, share=0, site=site)
    page = desk.page(address)
    assert "No clear signs: 30 more. At least 15 must come from those not referred." in page.text
    assert "%" not in page.text
    assert "sample is off" in page.text
    assert "Too few people have been examined" in desk.run(f"{address}calibrate/").text


def test_the_forecast_follows_the_sites_pace(site, desk):
    address = f"/staff/accuracy/{site.pk}/sample/"
    assert "no pace to go by" in desk.page(address).text
    studied_site(300, share=0, site=site)
    people = from_facts()
    a_month = people["advice"].value_counts() / (61 / (91 / 3))
    invited = 0.1 * (a_month["follow_up"] + a_month["no_signs"])
    wait = math.ceil(30 / (0.1 * 2 / 3 * a_month.drop("see_doctor").min()))
    shown = numbers_in(desk.page(address), "outlooks")
    assert shown[8:12] == ["10%", str(round(invited)), str(round(2 / 3 * invited)), str(wait)]


def test_a_reviewer_reads_her_own_sites_figures_and_changes_nothing(site):
    desk, other = Desk(AccountFactory(role="reviewer", sites=[site])), SiteFactory()
    address = f"/staff/accuracy/{site.pk}/"
    assert desk.get("/staff/accuracy/").url == address
    assert desk.get(f"/staff/accuracy/{other.pk}/").status_code == 404
    refused = [desk.post(address + page, {}) for page in ("calibrate/", "sample/", "base-rates/")]
    assert {each.status_code for each in refused} == {403}


def test_a_period_that_cannot_be_is_named(site, desk):
    page = desk.page(f"/staff/accuracy/{site.pk}/?start=2026-05-01&end=2026-04-01")
    assert "before the first one" in page.text
    assert "Left out" not in page.text
