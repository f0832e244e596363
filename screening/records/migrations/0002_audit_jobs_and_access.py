"""Ties audit entries to their people, gives jobs stable names, and dates changes of access."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.db.models import F, OuterRef, Subquery, Value
from django.db.models.functions import Cast, Coalesce, Length, Replace, Substr

import screening.records.actions

JOB_NAMES = {
    "screening.review.data.exports.files.write_export": "export",
    "screening.review.data.monthly.files.write_report": "monthly_report",
    "screening.review.data.imports.work.check_file": "check_import",
    "screening.review.data.imports.work.import_file": "import",
    "screening.operations.chores.tidy": "tidy",
    "screening.records.erasure.scrub": "scrub",
}
# An old action's new code and kind.
RENAMED = {
    "sync.fetch": ("sync fetch", "view"),
    "sync.store": ("sync store", "change"),
    "screening.pdf": ("phone pdf", "export"),
    "phone.enrol": ("enrol phone", "sign"),
    "phone.rescue": ("rescue", "change"),
    "person.moved": ("leave", "change"),
    "person.died": ("leave", "change"),
    "referral.outcome": ("outcome", "change"),
    "choose password": ("choose password", "sign"),
    "backup": ("backup", "export"),
}
ABOUT_A_PERSON = [
    "sync fetch",
    "sync store",
    "leave",
    "reassign",
    "merge",
    "erase",
    "change person",
]
ABOUT_A_RECORD = ["view", "download", "refused", "phone pdf", "review", "correct", "import record"]
PERSON_PAGES = ["review:person", "review:edit_person", "review:merge", "review:erase"]
UUID_LENGTH = 36


def name_jobs(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("records", "Job").objects
    for path, name in JOB_NAMES.items():
        jobs.filter(name=path).update(name=name)


def close_the_list_of_actions(apps: Any, schema_editor: Any) -> None:
    events = apps.get_model("records", "AuditEvent").objects
    for old, (action, kind) in RENAMED.items():
        events.filter(action=old).update(action=action, kind=kind)
    for word in ("view", "download", "refused", "review"):
        events.filter(action__startswith=f"{word} ").exclude(
            action__in=["refused sign in", "refused second factor"]
        ).update(detail=Substr("action", len(word) + 2), action=word)
    for old in set(events.filter(kind="export").values_list("action", flat=True)):
        if old.startswith("export "):
            _export, file_format, named = old.split()
            events.filter(kind="export", action=old).update(
                action=f"export {named}", detail=file_format
            )


def tie_entries_to_people(apps: Any, schema_editor: Any) -> None:
    def as_id(text: Any) -> Any:
        if schema_editor.connection.vendor == "sqlite":
            return Replace(text, Value("-"), Value(""), output_field=models.UUIDField())
        return Cast(text, models.UUIDField())

    def person_of(model: str, path: str) -> Subquery:
        rows = apps.get_model("records", model).objects.filter(pk=as_id(OuterRef("subject")))
        return Subquery(rows.values(path), output_field=models.UUIDField())

    events = apps.get_model("records", "AuditEvent").objects
    with_ids = events.alias(length=Length("subject")).filter(length=UUID_LENGTH)
    with_ids.filter(models.Q(action__in=ABOUT_A_PERSON) | models.Q(detail__in=PERSON_PAGES)).update(
        person_id=as_id(F("subject"))
    )
    with_ids.filter(action__in=ABOUT_A_RECORD, person_id=None).update(
        person_id=Coalesce(
            person_of("Screening", "person_id"),
            person_of("Receipt", "person_id"),
            person_of("Person", "pk"),
        )
    )
    with_ids.filter(action__in=["refer", "outcome"]).update(
        person_id=person_of("Referral", "screening__person_id")
    )
    # A merge wrote two entries in a row. Each now names the other record.
    merges = list(events.filter(action="merge").order_by("actor", "pk"))
    for kept, other in zip(merges[::2], merges[1::2], strict=False):
        kept.subject, other.subject = other.subject, kept.subject
    events.bulk_update(merges, ["subject"], batch_size=500)


def run_pending_checks(apps: Any, schema_editor: Any) -> None:
    """PostgreSQL alters no table, and builds no index, while checks on its rows are pending."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("records", "0001_initial")]

    operations = [
        migrations.AddField(
            "account", "access_changed_at", models.DateTimeField(editable=False, null=True)
        ),
        migrations.AddField(
            "account", "invited_at", models.DateTimeField(editable=False, null=True)
        ),
        migrations.AddField("journey", "notes", models.JSONField(default=dict)),
        migrations.AddField(
            "phone", "signed_in_again_at", models.DateTimeField(blank=True, null=True)
        ),
        migrations.RenameField("job", "function", "name"),
        migrations.CreateModel(
            "JobContents",
            [
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="contents",
                        serialize=False,
                        to="records.job",
                    ),
                ),
                ("people", models.BinaryField()),
            ],
        ),
        migrations.AddField("auditevent", "detail", models.CharField(blank=True, max_length=60)),
        migrations.AddField("auditevent", "person_id", models.UUIDField(blank=True, null=True)),
        migrations.AlterField(
            "auditevent",
            "action",
            models.CharField(choices=screening.records.actions.action_choices, max_length=60),
        ),
        migrations.AddIndex(
            "auditevent", models.Index(fields=["person_id"], name="audit_by_person")
        ),
        migrations.RunPython(name_jobs),
        migrations.RunPython(close_the_list_of_actions),
        migrations.RunPython(tie_entries_to_people),
        migrations.RunPython(run_pending_checks),
    ]
