import copy
import json
import subprocess
import sys

import pytest

from modeling.catalogue import BUNDLED, MAX_BYTES, ModelError, bundled, load, parse

FORMS = ["memory", "risk", "future"]


def changed(form, path, value):
    document = part = copy.deepcopy(bundled(form).document)
    *parents, last = path.split(".")
    for key in parents:
        part = part[key]
    part[last] = value
    return document


def test_predicting_imports_no_training_library():
    code = (
        "import sys, modeling.tables; from modeling.catalogue import bundled;"
        f"[bundled(form) for form in {FORMS}];"
        "print(*{'sklearn', 'xgboost', 'pandas', 'scipy', 'joblib', 'django'} & set(sys.modules))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=BUNDLED.parents[1])
    assert loaded.split() == []


@pytest.mark.parametrize("form", FORMS)
def test_a_bundled_model_is_sound_and_is_what_its_card_describes(form):
    model = bundled(form)
    assert model.wrong_way() == []
    assert {path.name for path in (BUNDLED / form).iterdir()} == {"model.json", "card.md"}
    assert model.version in (BUNDLED / form / "card.md").read_text(encoding="utf-8")
    assert parse(form, json.dumps(model.document, sort_keys=True)).version == model.version


def test_the_version_follows_the_parameters_alone():
    version = bundled("memory").version
    assert parse("memory", changed("memory", "cohort", "Renamed")).version == version
    assert parse("memory", changed("memory", "lines.both.errors", 0.6)).version != version


@pytest.mark.parametrize(
    ("form", "path", "value", "cause"),
    [
        ("memory", "format", 3, "format 3"),
        ("memory", "form", "risk", "for the risk form"),
        ("memory", "lines.both.errors", float("nan"), "lines.both.errors"),
        ("memory", "lines.both.errors", "0.5", "lines.both.errors"),
        ("memory", "lines.both.errors", 1000, "too large"),
        ("memory", "lines.both.shift", -1, "lines.both.shift"),
        ("memory", "lines.informant.errors", 1, "no weight"),
        ("memory", "schooling.full_from", 4, "must be above"),
        ("memory", "surprise", 1, "surprise"),
        ("risk", "fields", {}, "fields must be"),
        ("risk", "fields.depression.values", [0], "one more value"),
        ("risk", "limit.low", 0, "limit.low"),
    ],
)
def test_a_damaged_model_is_refused_with_the_place_and_cause(form, path, value, cause):
    with pytest.raises(ModelError, match=cause):
        parse(form, json.dumps(changed(form, path, value)))


@pytest.mark.parametrize(
    "content", [b"\x80\x04\x95", "[]", "{}", "[" * 9999, " " * (MAX_BYTES + 1)], ids=range(5)
)
def test_other_files_are_refused(content):
    with pytest.raises(ModelError, match=r"model\.json"):
        parse("memory", content)


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"Cannot read .*model\.json"):
        load("risk", tmp_path)


@pytest.mark.parametrize(
    ("form", "path", "value", "feature"),
    [
        ("memory", "lines.orientation.errors", -0.1, "errors"),
        ("risk", "fields.depression.values", [0.1, 0], "depression"),
        ("future", "apoe_known.weights.stroke", -0.1, "stroke"),
    ],
)
def test_a_weight_that_points_the_wrong_way_is_found(form, path, value, feature):
    assert parse(form, changed(form, path, value)).wrong_way() == [feature]
