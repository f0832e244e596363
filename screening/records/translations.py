"""A programme's own wording: drafts, publishing, and bringing it into every process."""

import logging
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from django.db import Error, IntegrityError, connection, transaction
from django.db.models.fields.json import KeyTextTransform
from django.utils import timezone
from django.utils.translation import gettext as _

from screening.languages import Language, Readers, installed
from screening.languages.coverage import Coverage
from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Translation
from screening.records.services.errors import Refused

State = Translation.State
WATCH_SECONDS = 1

logger = logging.getLogger(__name__)
_one_refresh = threading.Lock()


def find(code: str, state: str) -> Translation | None:
    return Translation.objects.filter(code=code, state=state).first()


def latest(code: str) -> Translation | None:
    return find(code, State.DRAFT) or find(code, State.PUBLISHED)


def ever_worded(key: str) -> set[str]:
    """A line in every wording that was uploaded, whether or not it is still published."""
    found = Translation.objects.values_list(KeyTextTransform(key, "wording"), flat=True)
    return set(filter(None, found))


def language_of(row: Translation, coverage: Coverage) -> Language:
    return coverage.language(row.name, row.pk.hex, row.reviewed_by, row.is_by_model)


def refresh() -> None:
    """One small query, unless something was published or withdrawn."""
    published = Translation.objects.filter(state=State.PUBLISHED).order_by("code")
    with _one_refresh:
        wanted = {each.hex for each in published.values_list("pk", flat=True)}
        if wanted == {each.edition for each in installed.known().values() if each.edition}:
            return
        covered = [(row, Coverage(row.code, row.wording)) for row in published]
        installed.install((language_of(row, each), each.catalogue) for row, each in covered)


def keep_fresh() -> None:
    """In a thread of its own, so that no request pays for it or needs the database for it."""

    def try_to_refresh() -> None:
        try:
            refresh()
        except Error:
            # The wording stays as it is. Requests report a database that is down.
            with suppress(Error):
                connection.close()
        except Exception:
            logger.exception("The published languages could not be read.")

    def watch() -> None:
        while True:
            time.sleep(WATCH_SECONDS)
            try_to_refresh()

    try_to_refresh()
    connection.close()
    threading.Thread(target=watch, daemon=True).start()


def changed_meanwhile() -> Refused:
    return Refused(_("Someone has changed this language meanwhile. Look at it again."))


def save_draft(
    *,
    code: str,
    name: str,
    wording: Mapping[str, str],
    faults: Sequence[Sequence[str]] = (),
    after: Translation | None,
    actor: Account,
) -> Translation:
    """`after` is the draft, or else the published wording, to which these lines are added."""
    draft = Translation(code=code, name=name, wording=dict(wording), faults=list(faults))
    if after:
        draft.wording, draft.is_by_model = after.wording | draft.wording, after.is_by_model
    try:
        with transaction.atomic():
            if after:
                Translation.objects.filter(pk=after.pk, state=State.DRAFT).delete()
            draft.save(force_insert=True)
            audit.log(actor, Action.UPLOAD_WORDING, draft, detail=code)
    except IntegrityError:
        raise changed_meanwhile() from None
    return draft


def discard(*, draft: Translation, actor: Account) -> None:
    with transaction.atomic():
        audit.log(actor, Action.DISCARD_WORDING, draft, detail=draft.code)
        Translation.objects.filter(pk=draft.pk, state=State.DRAFT).delete()


def obstacle_to_publishing(draft: Translation, coverage: Coverage) -> str:
    if draft.faults:
        return _("Mend the faults and upload the file again before you publish.")
    if not draft.wording:
        return _("Upload some wording before you publish.")
    if coverage.reach() < Readers.FAMILIES:
        return _("It can be published once every line that a family reads is there.")
    return ""


def end(code: str) -> int:
    published = Translation.objects.filter(code=code, state=State.PUBLISHED)
    return published.update(state=State.EARLIER, ended_at=timezone.now())


def publish(*, draft: Translation, reviewed_by: str, is_by_model: bool, actor: Account) -> None:
    coverage = Coverage(draft.code, draft.wording)
    if obstacle := obstacle_to_publishing(draft, coverage):
        raise Refused(obstacle)
    with transaction.atomic():
        still_a_draft = Translation.objects.filter(pk=draft.pk, state=State.DRAFT)
        if not still_a_draft.select_for_update().first():
            raise changed_meanwhile()
        end(draft.code)
        still_a_draft.update(
            state=State.PUBLISHED,
            reviewed_by=reviewed_by,
            is_by_model=is_by_model,
            reach=coverage.reach(),
            published_at=timezone.now(),
        )
        audit.log(actor, Action.PUBLISH_WORDING, draft, detail=draft.code)
    refresh()


def withdraw(*, published: Translation, actor: Account) -> None:
    with transaction.atomic():
        if end(published.code):
            audit.log(actor, Action.WITHDRAW_WORDING, published, detail=published.code)
    refresh()


def bring_back(*, earlier: Translation, actor: Account) -> None:
    """As the draft, so that it is looked at before anyone reads it again."""
    with transaction.atomic():
        if draft := find(earlier.code, State.DRAFT):
            if draft.wording:
                raise changed_meanwhile()
            draft.delete()
        copied = {
            name: getattr(earlier, name) for name in ("code", "name", "wording", "is_by_model")
        }
        draft = Translation.objects.create(**copied, reviewed_by=earlier.reviewed_by)
        audit.log(actor, Action.UPLOAD_WORDING, draft, detail=draft.code)


def no_longer_whole() -> list[Language]:
    """Published languages to which a later release has added lines that someone would read."""
    reach = dict(Translation.objects.filter(state=State.PUBLISHED).values_list("code", "reach"))
    return [
        language
        for code, language in installed.known().items()
        if language.reach < min(reach.get(code, 0), Readers.WORKERS)
    ]
