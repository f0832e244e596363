"""Where templates, static files and translations are, in a checkout or an installed wheel."""

import hashlib
from pathlib import Path

import django

PACKAGE = Path(__file__).resolve().parent
IS_INSTALLED = (PACKAGE / "templates").is_dir()
ROOT = PACKAGE if IS_INSTALLED else PACKAGE.parent


def static_digest() -> str:
    """Changes with any static file, so that browsers may keep each address for ever."""
    digest = hashlib.sha256(django.__version__.encode())
    for path in sorted((ROOT / "static").rglob("*.*")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]


def catalogues() -> dict[str, Path]:
    """Of the bundled languages, by their codes."""
    paths = sorted((ROOT / "locale").glob("*/LC_MESSAGES/django.po"))
    return {path.parts[-3].lower().replace("_", "-"): path for path in paths}
