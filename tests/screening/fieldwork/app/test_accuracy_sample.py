"""The invitation, and a site's own model, on a phone with no network."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.answers import memory_answers
from tests.support.local_models import RATES

pytestmark = [pytest.mark.offline, pytest.mark.browser]


def sync(app, network):
    network.mend()
    app.sync().expect_waiting(0)
    network.cut()


def open_invitation(app, name):
    app.open_person(name)
    app.main.locator("[data-task=invite] a").click()
    app.shows(app.says("invitation"))


def test_those_drawn_are_invited_and_may_say_no(app, office, network):
    office(
        "from screening.records import sample_settings",
        "sample_settings.change(site=site, share=1, clinicians_blind=False, actor=staff)",
    )
    network.cut()
    for name in ("Asha", "Bina"):
        app.register(name)
        app.screen(memory_answers())
    sync(app, network)

    open_invitation(app, "Asha")
    assert Axe().run(app.page).violations_count == 0
    app.tap("will_not_come")
    app.wait_for("today")
    open_invitation(app, "Bina")
    app.tap("will_come")
    app.tap("save")
    app.wait_for("referral")
    assert (app.steps("Asha"), app.steps("Bina")) == (["repeat"], ["chase", "repeat"])
    app.open_result("Bina")
    assert app.says("still_needs_doctor") not in app.main.inner_text()
    app.record_outcome("Bina", "declined")
    assert app.steps("Bina") == ["repeat"]
    sync(app, network)
    assert (app.steps("Asha"), app.steps("Bina")) == (["repeat"], ["repeat"])
    found = office.rows("screenings", "has_declined", "is_referred")
    assert found == [[True, False]] * 2


def test_a_sites_own_model_and_rates_score_offline_as_the_server_will(app, office, network):
    office(
        "from screening.records import model_versions",
        "from tests.support.local_models import RATES, local_model",
        "chosen = model_versions.store(model=local_model(3, rates=RATES), actor=staff)",
        "model_versions.activate(form='memory', chosen=chosen, site=site, actor=staff)",
    )
    sync(app, network)
    app.register("Asha")
    app.screen(memory_answers())
    assert RATES["source"] in app.main.text_content()
    sync(app, network)
    # The bundled model finds no signs in these answers.
    assert office.rows("screenings", "told_advice", "advice") == [["see_doctor"] * 2]
