"""A copy of the project, which a test may add files to."""

import shutil
import sys

from tests.support.server import ROOT

SOURCE = ["locale", "modeling", "questionnaires", "screening", "scripts", "static", "templates"]


def copy_checkout(copy):
    for folder in SOURCE:
        shutil.copytree(ROOT / folder, copy / folder)
    shutil.copy(ROOT / "manage.py", copy)
    (copy / "tests").symlink_to(ROOT / "tests")
    (copy / ".venv").symlink_to(sys.prefix)
    return copy
