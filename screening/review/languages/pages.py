"""The languages that are offered, and the way from a spreadsheet to a published one."""

import io
from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.forms import model_to_dict
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _

from modeling.tables import TableError
from screening import languages
from screening.languages import Readers
from screening.languages.coverage import Coverage
from screening.records import translations
from screening.records.models import Translation
from screening.records.permissions import Permission
from screening.records.services.errors import Refused
from screening.results.fonts import is_printable
from screening.review.acting import attempt, posted
from screening.review.languages import sheet
from screening.review.languages.forms import NewLanguageForm, PublishForm, UploadForm
from screening.staff.access import StaffRequest, requires
from screening.staff.spreadsheets import XLSX

State = Translation.State
ROWS_SHOWN = 100


def name_of(code: str) -> str:
    """Of a language that is bundled, or that an admin has begun."""
    if row := Translation.objects.filter(code=code).order_by("-created_at").first():
        return row.name
    if code not in languages.known():
        raise Http404
    return languages.known()[code].name


def offered(reach: int) -> str:
    readers = (each for each in Readers if Readers.FAMILIES <= each <= reach)
    return ", ".join(str(each.label) for each in readers) or _("Nobody")


@requires(Permission.MANAGE_LANGUAGES)
def overview(request: StaffRequest) -> HttpResponse:
    translations.refresh()
    form = NewLanguageForm(posted(request))
    if form.is_valid():
        code = form.cleaned_data["code"]
        if code not in languages.known() and not translations.latest(code):
            with suppress(Refused):  # Someone else has just begun it.
                translations.save_draft(
                    **form.cleaned_data, wording={}, after=None, actor=request.user
                )
        return redirect("review:language", code)
    known = languages.known()
    states = Translation.objects.values_list("code", "state").distinct().order_by("code")
    rows = [
        {
            "code": code,
            "name": name_of(code),
            "language": known.get(code),
            "offered": offered(known[code].reach if code in known else 0),
            "has_draft": (code, State.DRAFT) in states,
        }
        for code in dict.fromkeys([*known, *(code for code, _state in states)])
    ]
    return render(request, "review/languages/overview.html", {"rows": rows, "form": form})


@requires(Permission.MANAGE_LANGUAGES)
def download(request: StaffRequest, code: str) -> HttpResponse:
    name_of(code)
    latest, file = translations.latest(code), io.BytesIO()
    sheet.write(file, Coverage(code, latest.wording if latest else {}))
    disposition = f'attachment; filename="{sheet.FILE_NAME}{code}.xlsx"'
    return HttpResponse(file.getvalue(), XLSX, headers={"Content-Disposition": disposition})


def earlier_headings() -> list[tuple[str, str]]:
    """A sheet may have been downloaded in a wording that has since been withdrawn or replaced."""
    with translation.override(None):
        keys = {name: str(heading) for name, heading in sheet.COLUMNS.items()}
    return [(each, name) for name, key in keys.items() for each in translations.ever_worded(key)]


def take_upload(request: StaffRequest, code: str, form: UploadForm) -> bool:
    latest = translations.latest(code)
    upload = sheet.Upload(Coverage(code, latest.wording if latest else {}))
    try:
        upload.read(form.cleaned_data["file"], earlier_headings())
        if upload.outdated:
            message = _(
                "These rows were left out, since their lines were reworded after this sheet was "
                "downloaded: %(rows)s. To use them, delete the column “%(name)s” and upload it "
                "again."
            )
            rows = ", ".join(upload.outdated[:ROWS_SHOWN])
            messages.warning(request, message % {"rows": rows, "name": sheet.COLUMNS["where"]})
        if not (upload.wording or upload.faults or upload.outdated):
            raise Refused(_("No line is filled in under “%s”.") % sheet.COLUMNS["yours"])
        translations.save_draft(
            code=code,
            name=name_of(code),
            wording=upload.wording,
            faults=upload.faults,
            after=latest,
            actor=request.user,
        )
    except TableError as error:
        form.add_error("file", error.translated(_))
    except Refused as refusal:
        form.add_error("file", refusal.message)
    else:
        messages.success(request, _("Lines taken into the draft: %s.") % len(upload.wording))
        if upload.unused:
            message = _("These rows were left out, since this release has no such line: %s.")
            messages.warning(request, message % ", ".join(upload.unused[:ROWS_SHOWN]))
        if upload.in_english:
            message = _("These rows are still in English, and will be shown so: %s.")
            messages.warning(request, message % ", ".join(upload.in_english[:ROWS_SHOWN]))
    return form.is_valid()


def act_on(
    request: StaffRequest, code: str, state: str, act: Callable[..., None], done: str
) -> bool:
    """Only on the very wording that her page showed."""

    def act_on_row() -> None:
        row = None
        with suppress(ValueError):
            shown = UUID(request.POST.get("edition", ""))
            row = Translation.objects.filter(pk=shown, code=code, state=state).first()
        if row is None:
            raise translations.changed_meanwhile()
        act(row)

    attempt(request, act_on_row, done)
    return True


def is_done(request: StaffRequest, code: str, upload: UploadForm, publish: PublishForm) -> bool:
    """False while a form has something to mend, or nothing was sent."""
    actor, action = request.user, request.POST.get("action")
    if upload.is_valid():
        return take_upload(request, code, upload)
    if publish.is_valid():
        return act_on(
            request,
            code,
            State.DRAFT,
            lambda row: translations.publish(draft=row, **publish.cleaned_data, actor=actor),
            _("Published. Pages have it now, and phones when they next sync."),
        )
    buttons: dict[str | None, tuple[str, Callable[..., None], str]] = {
        "discard": (
            State.DRAFT,
            lambda row: translations.discard(draft=row, actor=actor),
            _("The draft is discarded."),
        ),
        "withdraw": (
            State.PUBLISHED,
            lambda row: translations.withdraw(published=row, actor=actor),
            _("Withdrawn. You can bring it back as a draft."),
        ),
        "bring_back": (
            State.EARLIER,
            lambda row: translations.bring_back(earlier=row, actor=actor),
            _("It is the draft now."),
        ),
    }
    return action in buttons and act_on(request, code, *buttons[action])


@requires(Permission.MANAGE_LANGUAGES)
def language(request: StaffRequest, code: str) -> HttpResponse:
    translations.refresh()
    name, action = name_of(code), request.POST.get("action")
    draft, published = (translations.find(code, each) for each in (State.DRAFT, State.PUBLISHED))
    latest = draft or published
    upload = UploadForm(request.POST, request.FILES) if action == "upload" else UploadForm()
    publish = PublishForm(
        request.POST if action == "publish" else None,
        initial=model_to_dict(draft, list(PublishForm.base_fields)) if draft else None,
    )
    if is_done(request, code, upload, publish):
        is_gone = not (code in languages.known() or Translation.objects.filter(code=code).exists())
        return redirect("review:languages") if is_gone else redirect("review:language", code)
    coverage = Coverage(code, latest.wording if latest else {})
    now = languages.known().get(code)
    earlier = Translation.objects.filter(code=code, state=State.EARLIER).defer("wording")
    letters = set("".join(coverage.wording.values()))
    context = {
        "code": code,
        "name": name,
        "now": now,
        "offered": offered(now.reach if now else 0),
        "will_be_offered": offered(coverage.reach()),
        "draft": draft,
        "published": published,
        "earlier": earlier.order_by("-published_at")[:ROWS_SHOWN],
        "faults": draft.faults[:ROWS_SHOWN] if draft else [],
        "tallies": coverage.tallies(),
        "unprintable": " ".join(sorted(each for each in letters if not is_printable(each))[:20]),
        "obstacle": draft and translations.obstacle_to_publishing(draft, coverage),
        "upload": upload,
        "publish": publish,
    }
    return render(request, "review/languages/language.html", context)
