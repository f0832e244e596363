"""The app's own files. They are the same for everyone and hold no records."""

import hashlib
import json
from base64 import b64encode
from functools import cache, lru_cache

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.serializers.json import DjangoJSONEncoder
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.views.decorators.http import require_safe

from screening import assets
from screening.fieldwork.pack import pack
from screening.languages import Readers, editions, offered_to
from screening.records.help_lines import current_directory
from screening.results.help_lines import Directory

STATIC = assets.ROOT / "static"
SERVICE_WORKER = STATIC / "field" / "service-worker.js"
# The larger icon is fetched only on installing, by the browser itself.
UNCACHED = {SERVICE_WORKER.name, "icon-512.png"}


def static_files() -> list[str]:
    own = (path for path in sorted((STATIC / "field").rglob("*.*")) if path.name not in UNCACHED)
    shared = sorted((STATIC / "forms").glob("*.js"))
    return ["site.css", *(path.relative_to(STATIC).as_posix() for path in (*shared, *own))]


@lru_cache(maxsize=1)
def page_content(_editions: str) -> bytes:
    modules = [name for name in static_files() if name.endswith(".js")]
    context = {"modules": modules, "languages": offered_to(Readers.WORKERS)}
    return render_to_string("field/app.html", context).encode()


@lru_cache(maxsize=16)
def pack_content(language: str, directory: Directory, _editions: str) -> bytes:
    with translation.override(language):
        content = pack(directory)
        text = json.dumps(content, cls=DjangoJSONEncoder, ensure_ascii=False, separators=(",", ":"))
    return text.encode()


@cache
def manifest_content() -> bytes:
    icons = [
        {"src": static(f"field/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
        for size in (192, 512)
    ]
    colours = {"theme_color": "#0b4f55", "background_color": "#fdf8f0"}
    app = {"name": "MemoryCheck", "start_url": reverse("field:app"), "display": "standalone"}
    return json.dumps({**app, **colours, "icons": icons}).encode()


def release() -> dict[str, bytes]:
    """Every address that the app needs offline, in whichever language, with its content."""
    return {
        reverse("field:app"): page_content(editions()),
        reverse("field:manifest"): manifest_content(),
        **{static(name): (STATIC / name).read_bytes() for name in static_files()},
    }


def packs(directory: Directory) -> dict[str, bytes]:
    """English comes first. A phone keeps that, and those that are used on it."""
    return {
        reverse("field:pack", args=[code]): pack_content(code, directory, editions())
        for code in offered_to(Readers.WORKERS)
    }


def digest(content: bytes) -> str:
    return "sha256-" + b64encode(hashlib.sha256(content).digest()).decode()


@lru_cache(maxsize=2)
def service_worker_content(directory: Directory, _editions: str) -> str:
    """An edit to a help line or a language makes a new release, fetched like any other."""
    constants: dict[str, object] = {
        name: {url: digest(content) for url, content in files.items()}
        for name, files in (("FILES", release()), ("PACKS", packs(directory)))
    }
    constants |= {"SCRIPTS": settings.STATIC_URL, "RELEASE": digest(json.dumps(constants).encode())}
    heading = "".join(f"const {name} = {json.dumps(value)};\n" for name, value in constants.items())
    return heading + SERVICE_WORKER.read_text(encoding="utf-8")


@login_not_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return HttpResponse(page_content(editions()))


@login_not_required
@require_safe
def language_pack(request: HttpRequest, language: str) -> HttpResponse:
    if language not in offered_to(Readers.WORKERS):
        raise Http404
    return HttpResponse(
        pack_content(language, current_directory(), editions()), content_type="application/json"
    )


@login_not_required
@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    return HttpResponse(manifest_content(), content_type="application/manifest+json")


@login_not_required
@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    content = service_worker_content(current_directory(), editions())
    return HttpResponse(content, content_type="text/javascript; charset=utf-8")
