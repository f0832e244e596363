"""Whether a table's columns are enough to score it, with nothing that matters passed over."""

from collections.abc import Collection, Iterator

from django.utils.translation import gettext as _

from modeling.tables import Table, TableError
from questionnaires.models import QUESTIONNAIRES
from questionnaires.spelling import label_key
from screening.reading.headings import TICK
from screening.reading.near_misses import NearMisses, likest


def lacking(table: Table, missing: list[str], sheet: str) -> str:
    """Names the columns, and any unknown heading that may be meant for one."""
    unknown = {label_key(table.headings[name]): table.headings[name] for name in table.unknown}
    guesses = [(name, unknown.get(likest(label_key(name), unknown) or "")) for name in missing]
    names = ", ".join(f"{name} (“{guess}”?)" if guess else name for name, guess in guesses)
    if len(table.sheets) > 1:
        cause = _("These columns are needed, which the sheet “%(sheet)s” lacks: %(names)s.")
    else:
        cause = _("These columns are needed, which the file lacks: %(names)s.")
    advice = _("Check their spelling. A column may be empty, but must be there.")
    return f"{cause % {'sheet': sheet, 'names': names}} {advice}"


def suspects(form: str, table: Table, ignored: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Each unknown heading that may stand for a field, and the field. `ignored` are label_keys."""
    near_misses = NearMisses(form)
    on_every_sheet = set.intersection(*map(set, table.sheets.values()))
    for heading in map(table.headings.__getitem__, table.unknown):
        if label_key(heading) not in ignored and (
            likely := near_misses.likely_field(heading, on_every_sheet)
        ):
            yield heading, likely


def sheet_faults(form: str, table: Table) -> Iterator[str]:
    """Signs that were put on a sheet of their own must not be left behind with it."""
    raising = NearMisses(form).raising if table.left_out else set()
    for sheet in table.left_out:
        names = {name.partition(TICK)[0] for name in sheet.header.names if name}
        if not sheet.is_hidden and sheet.header.known > 1 and names & raising:
            yield _(
                "The sheet “%(sheet)s” has %(names)s without the other answers. "
                "Put each person's answers in one row."
            ) % {"sheet": sheet.name, "names": ", ".join(sorted(names & raising))}


def require_columns(
    form: str, table: Table, optional: Collection[str] = (), ignored: Collection[str] = ()
) -> None:
    for sheet, columns in table.sheets.items():
        given = {name.partition(TICK)[0] for name in columns}.union(optional)
        if missing := QUESTIONNAIRES[form].missing_columns(given):
            raise TableError(lacking(table, missing, sheet))
    for heading, likely in suspects(form, table, ignored):
        raise TableError(
            _(
                "The column “%(heading)s” looks like %(field)s, which can change the advice. "
                "Rename it to that, or remove it if it is something else."
            )
            % {"heading": heading, "field": likely}
        )
    for fault in sheet_faults(form, table):
        raise TableError(fault)
