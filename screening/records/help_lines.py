"""The help lines that are in force."""

from screening.results.help_lines import Directory, installed_directory


def current_directory() -> Directory:
    return installed_directory()
