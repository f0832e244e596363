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
from screening.records.help_lines import current_directory
from screening.results.help_lines import Directory

STATIC = assets.ROOT / "static"
SERVICE_WORKER = STATIC / "field" / "service-worker.js"
# The larger icon is fetched only on installing, by the browser itself.
UNCACHED = {SERVICE_WORKER.name, "icon-512.png"}


def static_files() -> list[str]:
    own = (path for path in sorted((STATIC / "field").rglob("*.*")) if path.name not in UNCACHED)
    return ["site.css", *(path.relative_to(STATIC).as_posix() for path in own)]


@cache
def page_content() -> bytes:
    modules = [name for name in static_files() if name.endswith(".js")]
    context = {"modules": modules, "languages": dict(settings.LANGUAGES)}
    return render_to_string("field/app.html", context).encode()


@lru_cache(maxsize=64)
def pack_content(language: str, directory: Directory) -> bytes:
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


def release(directory: Directory) -> dict[str, bytes]:
    """Every address that the app needs offline, with its content.

    An edit to a help line makes a new release, which phones fetch like any other.
    """
    return {
        reverse("field:app"): page_content(),
        reverse("field:manifest"): manifest_content(),
        **{
            reverse("field:pack", args=[c]): pack_content(c, directory)
            for c, _name in settings.LANGUAGES
        },
        **{static(name): (STATIC / name).read_bytes() for name in static_files()},
    }


def digest(content: bytes) -> str:
    return "sha256-" + b64encode(hashlib.sha256(content).digest()).decode()


@lru_cache(maxsize=2)
def service_worker_content(directory: Directory) -> str:
    files = json.dumps({url: digest(content) for url, content in release(directory).items()})
    heading = f'const FILES = {files};\nconst RELEASE = "{digest(files.encode())}";\n'
    return heading + SERVICE_WORKER.read_text(encoding="utf-8")


@login_not_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return HttpResponse(page_content())


@login_not_required
@require_safe
def language_pack(request: HttpRequest, language: str) -> HttpResponse:
    if language not in dict(settings.LANGUAGES):
        raise Http404
    return HttpResponse(
        pack_content(language, current_directory()), content_type="application/json"
    )


@login_not_required
@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    return HttpResponse(manifest_content(), content_type="application/manifest+json")


@login_not_required
@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    content = service_worker_content(current_directory())
    return HttpResponse(content, content_type="text/javascript; charset=utf-8")
