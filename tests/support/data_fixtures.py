from datetime import date

import pytest

from tests.support.data_desk import Desk
from tests.support.factories import AccountFactory, FacilityFactory, SiteFactory, make_referral


@pytest.fixture
def site(db):
    return SiteFactory()


@pytest.fixture
def desk(db):
    return Desk(AccountFactory(role="admin"))


@pytest.fixture
def reviewer(site):
    return AccountFactory(role="reviewer", sites=[site])


@pytest.fixture
def refer(site):
    facility = FacilityFactory(site=site)

    def refer(screening, **fields):
        usual = {"facility": facility, "code": "7K4M2X", "due_on": date(2026, 6, 15)}
        return make_referral(screening, **usual | fields)

    return refer
