"""Against what DHIS2's developer guide asks of `/api/metadata` and `/api/dataValueSets`."""

import json
import re
from datetime import date

import pytest
from django.utils import translation

from screening.reporting.indicators import DAYS_TO_FINDING
from screening.reporting.monthly import dhis2
from screening.reporting.monthly.report import Report
from tests.support import reported_district as district
from tests.support.data_desk import Desk
from tests.support.factories import AccountFactory, SiteFactory

pytestmark = pytest.mark.review


def test_the_metadata_keeps_dhis2s_rules_and_points_only_at_itself():
    metadata = dhis2.metadata()
    objects = [each for kind in metadata.values() for each in kind]
    assert all(re.fullmatch("[A-Za-z][A-Za-z0-9]{10}", each["id"]) for each in objects)
    for name, longest in {"id": 11, "code": 50, "name": 230, "shortName": 50}.items():
        values = [each[name] for each in objects if name in each]
        assert len(set(values)) == len(values)
        assert max(map(len, values)) <= longest
    elements = {each["id"]: each for each in metadata["dataElements"]}
    (data_set,), (per_cent,) = metadata["dataSets"], metadata["indicatorTypes"]
    assert [each["dataElement"]["id"] for each in data_set["dataSetElements"]] == list(elements)
    coverage = metadata["indicators"][0]
    assert coverage["indicatorType"] == {"id": per_cent["id"]}
    parts = [elements[coverage[side][2:-1]] for side in ("numerator", "denominator")]
    assert [(each["code"], each["aggregationType"]) for each in parts] == [
        ("MEMORYCHECK_COVERED", "LAST"),
        ("MEMORYCHECK_REGISTERED", "LAST"),
    ]


def test_the_metadata_is_the_same_in_every_language_and_release():
    with translation.override("hi"):
        first = dhis2.metadata()["dataElements"][0]
    assert (first["id"], first["name"]) == ("Mf5f4fa65bb", "MemoryCheck: People registered")


def test_the_values_are_each_sites_own_counts_under_its_code(db):
    coded, plain = district.fill(people=30)
    coded.dhis2_code = "OU_559"
    coded.save()
    SiteFactory()  # Not hers.
    desk = Desk(AccountFactory(role="reviewer", sites=[coded, plain]))

    page = desk.run("/staff/monthly-report/", month="2026-02-01", version="exact")

    document, metadata = (json.loads(page.file(name)) for name in ("values", "metadata"))
    keys = {e["id"]: e["code"].split("_", 1)[1].lower() for e in metadata["dataElements"]}
    sites = {"OU_559": coded.pk, plain.code: plain.pk}
    sent = {(keys[v["dataElement"]], sites[v["orgUnit"]]): v for v in document["dataValues"]}
    by_hand = district.count_by_hand(date(2026, 2, 1), date(2026, 2, 28), "site")
    assert document["orgUnitIdScheme"] == "CODE"
    assert {value["period"] for value in sent.values()} == {"202602"}
    assert {name: float(v["value"]) for name, v in sent.items() if v["value"] not in ("0", "")} == {
        name: figure for name, figure in by_hand.items() if name[0] in keys.values()
    }
    assert "0" in {value["value"] for value in sent.values()}


def test_a_month_with_no_finding_deletes_the_median_of_an_earlier_file(reviewer):
    values = dhis2.data_value_set(Report(reviewer, date(2026, 2, 1), ""))["dataValues"]
    deleted = [(each["dataElement"], each["value"]) for each in values if each.get("deleted")]
    assert deleted == [(dhis2.uid(DAYS_TO_FINDING.key), "")]
    assert len(values) == len(dhis2.ELEMENTS)


def test_two_sites_cannot_share_a_code(desk):
    SiteFactory(dhis2_code="OU_1")
    usual = {"country": "IN", "language": "en", "time_zone": "Asia/Kolkata"}
    reply = desk.post("/admin/records/site/add/", usual | {"name": "New", "dhis2_code": "OU_1"})
    assert "already in use" in reply.text
