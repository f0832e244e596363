"""What someone has said about a file in its preview. It names people, so it is kept in a file."""

import io
import json
from dataclasses import asdict, dataclass, field

from django.db import transaction

from screening import jobs
from screening.records.models import Account, ImportHabits, StoredFile

DIFFERENT, SAME = "different", "same"


@dataclass
class Choices:
    # A field for each heading's label_key. "" is not to be read.
    columns: dict[str, str] = field(default_factory=dict)
    # For each column, what each leftover word means. "" is no answer.
    values: dict[str, dict[str, str]] = field(default_factory=dict)
    # For each row that was asked about, by its identity: a person's id, or DIFFERENT.
    people: dict[str, str] = field(default_factory=dict)
    # SAME or DIFFERENT, for all the rows that have no answer of their own.
    others: str = ""

    @property
    def ignored(self) -> set[str]:
        return {key for key, name in self.columns.items() if not name}

    @classmethod
    def remembered(cls, site_id: int, kind: str) -> "Choices":
        habits = ImportHabits.objects.filter(site=site_id, kind=kind).first()
        return cls(habits.columns, habits.values) if habits else cls()

    @classmethod
    def load(cls, file_id: str, owner: Account) -> "Choices":
        with jobs.open_file(StoredFile.objects.get(pk=file_id, owner=owner)) as file:
            return cls(**json.load(file))

    def save(self, owner: Account) -> str:
        content = io.BytesIO(json.dumps(asdict(self)).encode())
        return str(jobs.save_file(content, name="choices.json", owner=owner).pk)

    @transaction.atomic
    def remember(self, site_id: int, kind: str) -> None:
        habits = {"columns": self.columns, "values": self.values}
        ImportHabits.objects.update_or_create(habits, site_id=site_id, kind=kind)
