"""The monthly indicators as a DHIS2 data value set, and the metadata that defines them."""

from hashlib import sha256
from typing import Any

from django.utils import translation

from screening.reporting.counting import Indicator, Median, Share
from screening.reporting.indicators import MONTHLY
from screening.reporting.monthly.report import Report

# DHIS2 works a share out from its two counts, so that it stays right when sites are added up.
SHARES = [each for each in MONTHLY if isinstance(each, Share)]
ELEMENTS = [each for each in MONTHLY if not isinstance(each, Share)]


def uid(key: str) -> str:
    """Eleven letters and digits, a letter first. The same on every server and in every release."""
    return "M" + sha256(f"memorycheck:{key}".encode()).hexdigest()[:10]


def identity(key: str, name: str) -> dict[str, str]:
    names = dict.fromkeys(("name", "shortName"), f"MemoryCheck: {name}")
    return {"id": uid(key), "code": f"MEMORYCHECK_{key.upper()}", **names}


def described(indicator: Indicator) -> dict[str, Any]:
    named = identity(indicator.key, str(indicator.label))
    return {**named, "description": str(indicator.definition)}


def data_element(indicator: Indicator) -> dict[str, Any]:
    is_median = isinstance(indicator, Median)
    over_time = "SUM" if indicator.listed.is_event else "LAST"
    return described(indicator) | {
        "domainType": "AGGREGATE",
        "valueType": "NUMBER" if is_median else "INTEGER_ZERO_OR_POSITIVE",
        "aggregationType": "NONE" if is_median else over_time,
        # Or a count that is corrected to nought would not be stored.
        "zeroIsSignificant": True,
    }


def percentage(share: Share) -> dict[str, Any]:
    return described(share) | {
        "indicatorType": {"id": uid("per_cent")},
        "numerator": f"#{{{uid(share.part.key)}}}",
        "numeratorDescription": str(share.part.label),
        "denominator": f"#{{{uid(share.whole.key)}}}",
        "denominatorDescription": str(share.whole.label),
        "annualized": False,
    }


@translation.override(None)
def metadata() -> dict[str, Any]:
    """In English for everyone, so that importing it again renames nothing."""
    members = [
        {"dataSet": {"id": uid("monthly")}, "dataElement": {"id": uid(each.key)}}
        for each in ELEMENTS
    ]
    data_set = identity("monthly", "Monthly report") | {"periodType": "Monthly"}
    per_cent = {"id": uid("per_cent"), "name": "MemoryCheck: Per cent"}
    return {
        "dataElements": [data_element(each) for each in ELEMENTS],
        "dataSets": [data_set | {"dataSetElements": members}],
        "indicatorTypes": [per_cent | {"factor": 100, "number": False}],
        "indicators": [percentage(each) for each in SHARES],
    }


def value_of(figure: float | None) -> dict[str, Any]:
    """DHIS2 keeps a value that a later file leaves out, and refuses a blank that is not deleted."""
    if figure is None:
        return {"value": "", "deleted": True}
    return {"value": str(figure).removesuffix(".0")}


def data_value_set(report: Report) -> dict[str, Any]:
    values = [
        {
            "dataElement": uid(indicator.key),
            "period": f"{report.first:%Y%m}",
            "orgUnit": site.org_unit,
            **value_of(report.month.figure(indicator, "site", site.pk)),
        }
        for site in report.sites
        for indicator in ELEMENTS
    ]
    return {"dataElementIdScheme": "UID", "orgUnitIdScheme": "CODE", "dataValues": values}
