"""Whether a table's columns are enough to score it, with nothing that matters passed over."""

from collections.abc import Collection, Iterator

from django.utils.translation import gettext as _

from modeling.tables import Table, TableError
from modeling.tables.header import Header
from questionnaires.models import QUESTIONNAIRES
from questionnaires.spelling import label_key, words_of
from screening.reading.headings import TICK
from screening.reading.near_misses import URGENT, NearMisses, likest

# How the heading ends that says whose a row is: Kobo's repeats have _parent_index, and ODK's a KEY.
WHOSE = {"id", "name", "patient", "index", "key", "नाम", "nombre"}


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


def signs_in(form: str, header: Header) -> set[str]:
    """A list of people says whose each row is, as a codebook's line about a sign does not."""
    has_people = any(WHOSE.intersection(words_of(each)[-1:]) for each in header.headings)
    if header.known < 2 and not has_people:
        return set()
    near_misses = NearMisses(form)
    names = {name.partition(TICK)[0] for name in header.names if name} & near_misses.raising
    for heading, name in zip(header.headings, header.names, strict=True):
        if not name and (near_misses.likely_field(heading) or "").startswith(URGENT):
            names.add(heading)
    return names


def sheet_faults(form: str, table: Table) -> Iterator[str]:
    """Signs that were put on a sheet of their own must not be left behind with it."""
    for sheet in table.left_out:
        if not sheet.is_hidden and (names := signs_in(form, sheet.header)):
            yield _(
                "The sheet “%(sheet)s” has %(names)s without the other answers. "
                "Put each person's answers in one row."
            ) % {"sheet": sheet.name, "names": ", ".join(sorted(names))}


def require_columns(
    form: str, table: Table, optional: Collection[str] = (), ignored: Collection[str] = ()
) -> None:
    for sheet, columns in table.sheets.items():
        given = {name.partition(TICK)[0] for name in columns}.union(optional)
        if missing := QUESTIONNAIRES[form].missing_columns(given):
            raise TableError(lacking(table, missing, sheet))
    for heading, likely in suspects(form, table, ignored):
        if likely in table.columns:
            raise TableError(
                _(
                    "The column “%(heading)s” looks like %(field)s, which the file has already. "
                    "Put a second informant's or visit's answers in a row of their own, or "
                    "remove the column if it is something else."
                )
                % {"heading": heading, "field": likely}
            )
        raise TableError(
            _(
                "The column “%(heading)s” looks like %(field)s, which can change the advice. "
                "Rename it to that, or remove it if it is something else."
            )
            % {"heading": heading, "field": likely}
        )
    for fault in sheet_faults(form, table):
        raise TableError(fault)
