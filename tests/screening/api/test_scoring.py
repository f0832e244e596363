import json
import shlex

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.test import Client
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from modeling.catalogue import bundled, parse
from screening.api.rows import MAX_BYTES
from screening.api.scoring import api
from screening.records.models import ModelVersion
from screening.results.result import PUBLIC_FIELDS
from tests.support.answers import WORKED_CASES, future_answers, memory_answers, risk_answers
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.django_db


def post(form, body):
    """As a stranger: no login and no CSRF token."""
    client = Client(enforce_csrf_checks=True)
    response = client.post(f"/api/v1/score/{form}", body, content_type="application/json")
    assert list(response.json()) == ["id", *PUBLIC_FIELDS]
    return response.status_code, response.json()


@pytest.mark.parametrize(
    ("schooling", "errors", "worse", "ratio", "in_100", "advice"), WORKED_CASES
)
def test_the_worked_cases(schooling, errors, worse, ratio, in_100, advice):
    status, result = post("memory", memory_answers(errors, worse, education_years=schooling, id=7))
    assert (status, result["id"], result["advice"]) == (200, 7, advice)
    assert result["likelihood_ratio"] == pytest.approx(ratio, rel=0.05)
    assert round(100 * result["probability"]) == in_100


def test_with_only_age_and_sex_the_risk_is_the_base_rate():
    _, result = post("risk", {"age": 82, "sex": "female", "country": "GB"})
    assert result["probability"] == result["base_rate"] == pytest.approx(0.095)


def test_the_future_risk_has_a_number_only_from_50_to_73():
    assert round(100 * post("future", future_answers())[1]["probability"], 4) == 2.8592
    for age in (49, 74):
        _, result = post("future", future_answers(age=age))
        assert (result["probability"], "50 to 73" in result["message"]) == (None, True)


def test_local_digits_words_and_capitals_are_read_as_in_a_file():
    loose = risk_answers(age="८२", bmi="22,5", depression=True, anxiety="No")
    loose["Systolic BP"] = loose.pop("systolic_bp")
    assert post("risk", loose) == post("risk", risk_answers(bmi=22.5, depression=1))


@pytest.mark.parametrize(
    ("body", "expected", "cause"),
    [
        (risk_answers(bmi=900), 422, "bmi: Enter a number"),
        (risk_answers(bmi={"value": 20}), 422, "bmi: Give a number"),
        (risk_answers(id=[1]), 422, "id: Give text"),
        ({"age": 80, "depressoin": 1}, 422, "depressoin: Not a field"),
        ('{"age": 80, "Age": 70}', 400, "age: given twice"),
        ('{"age": 80, "bmi": NaN}', 400, "JSON object"),
        ([risk_answers()], 400, "JSON object"),
        ("[" * 9999, 400, "JSON object"),
        (b"\xff", 400, "JSON object"),
    ],
    ids=range(9),
)
def test_a_bad_request_gets_a_result_with_its_cause(body, expected, cause):
    status, result = post("risk", body)
    assert (status, result["status"]) == (expected, "invalid")
    assert cause in result["message"]


def test_an_extra_key_beside_a_whole_row_is_named_and_ignored():
    status, result = post("risk", risk_answers(ward="B"))
    assert (status, result["message"]) == (200, "ward: Not a field of this form, so ignored.")


def test_an_urgent_sign_is_announced_even_in_an_invalid_row():
    status, result = post("memory", {"urgent_signs": ["stroke_signs"], "agee": 80})
    assert (status, result["status"], result["probability"]) == (200, "urgent", None)


def test_the_size_limit():
    row = json.dumps(risk_answers())
    assert post("risk", row.ljust(MAX_BYTES))[0] == 200
    assert post("risk", row.ljust(MAX_BYTES + 1))[0] == 413


def test_an_unknown_form_is_told_the_known_ones():
    status, result = post("mood", {})
    assert (status, "memory, risk, future" in result["message"]) == (404, True)


def test_it_scores_with_the_active_model_and_writes_nothing(django_assert_num_queries):
    model = parse("risk", bundled("risk").document | {"limit": {"low": 1, "high": 1}})
    ModelVersion.objects.create(
        version=model.version, form="risk", document=model.document, is_active=True
    )
    with django_assert_num_queries(2, exact=False) as queries:
        assert post("risk", risk_answers())[1]["model"] == model.version
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_every_example_in_the_schema_is_scored(client):
    for path, item in client.get("/api/v1/openapi.json").json()["paths"].items():
        [example] = item["post"]["requestBody"]["content"]["application/json"]["schema"]["examples"]
        assert post(path.split("/")[-1], example)[1]["status"] == "scored"


@pytest.fixture
def schema():
    # As Django's own test client does, keep the test's database connection open.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    # Its in-process client has no address, and asks for gzip but cannot unpack it.
    site, client = WSGIHandler(), {"REMOTE_ADDR": "127.0.0.1", "HTTP_ACCEPT_ENCODING": ""}
    yield schemathesis.openapi.from_wsgi(
        f"/api/v1{api.openapi_url}",
        lambda environ, respond: site(environ | client, respond),
    )
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
@pytest.mark.parametrize("form", ["memory", "risk", "future"])
def test_generated_requests_get_only_documented_responses(schema, form, mode):
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]

    @given(schema[f"/api/v1/score/{form}"]["POST"].as_strategy(generation_mode=mode))
    @settings(max_examples=20, suppress_health_check=list(HealthCheck))
    def send(case):
        case.call_and_validate(checks=checks)

    send()


@pytest.mark.browser
def test_the_openapi_page_is_accessible_and_needs_nothing_from_elsewhere(server, new_page):
    page, complaints, requests = new_page(), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{server.url}/api/")
    for summary in page.locator("summary").all():
        summary.click()
    assert page.get_by_text("iqcode_16", exact=True).is_visible()
    assert "5: Much worse" in page.locator("dt:has-text('iqcode_7') + dd").inner_text()
    for call, reply in zip(
        *(page.locator(each).all() for each in (".call", ".reply")), strict=True
    ):
        _curl, url, _, _header, _, body = shlex.split(call.inner_text().replace("\\\n", ""))
        assert page.request.post(url, data=json.loads(body)).json() == json.loads(
            reply.inner_text()
        )
    assert complaints == []
    assert all(url.startswith(server.url) for url in requests)
    assert_accessible(page)


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ({"symptoms": "stroke_signs"}, "urgent"),
        ({"symptoms": ["got_lost", "fire"]}, "invalid"),
        ({"closing": {"onset": "weeks"}}, "invalid"),
        ({"visits": [{"knows_city": 0}]}, "invalid"),
        ({"visits": [{"visits/urgent_signs": "stroke_signs"}]}, "urgent"),
        ({"redcap_repeat_instrument": "stroke_signs"}, "scored"),
        ({"_attachments": [{"name": "a.jpg"}], "_geolocation": [None, None], "_x": {}}, "scored"),
    ],
)
def test_no_sign_is_passed_over_under_an_unknown_key(extra, expected):
    assert post("memory", memory_answers() | extra)[1]["status"] == expected
