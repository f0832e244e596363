import pytest

pytestmark = pytest.mark.review


def test_only_an_admin_is_warned_about_the_server(admin, reviewer, monkeypatch):
    monkeypatch.setattr("screening.operations.warnings.for_admins", lambda: ["The disk is full."])
    assert ["disk is full" in each.get("/staff/").text for each in (admin, reviewer)] == [
        True,
        False,
    ]
