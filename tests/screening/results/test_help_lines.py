"""The directory of help lines, and the operator's file."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from screening.results.help_lines import BUNDLED, EMERGENCY, installed_directory


@pytest.fixture
def file(settings, tmp_path):
    settings.HELP_LINES_FILE = tmp_path / "lines.json"
    installed_directory.cache_clear()
    yield settings.HELP_LINES_FILE
    installed_directory.cache_clear()


def test_every_bundled_line_but_the_emergency_number_names_its_organisation():
    assert [line for line in BUNDLED if bool(line.organisation) == (line.kind == EMERGENCY)] == []


def test_a_number_from_the_file_does_not_take_the_name_of_the_one_that_it_replaces(file):
    file.write_text('{"in": {"dementia": "1800 11"}}')
    lines = [(line.number, line.run_by) for _label, line in installed_directory().rows("IN")]
    assert lines[:3] == [("112", ""), ("1800 11", ""), ("14416", "Tele MANAS")]


def test_the_file_can_add_a_country(file):
    file.write_text('{"NP": {"emergency": "102"}}')
    assert installed_directory().rows(None, likely="NP")[0].label == "Emergency: Nepal"


def test_a_misspelt_kind_is_refused(file):
    file.write_text('{"IN": {"emergancy": "112"}}')
    with pytest.raises(ImproperlyConfigured, match="emergancy"):
        installed_directory()
