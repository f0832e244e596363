"""The first release's audit entries and queued jobs, after the migration that follows it."""

from datetime import date
from uuid import uuid4

from screening.records.actions import Action

FIRST, SECOND = ("records", "0001_initial"), ("records", "0002_audit_jobs_and_access")


def test_old_entries_get_actions_and_people_and_old_jobs_their_names(migrate):
    old = migrate(FIRST)
    site = old["site"].objects.create(name="Test site")
    person, gone = old["person"].objects.create().pk, uuid4()
    screening = old["screening"].objects.create(person_id=person, taken_on=date(2026, 6, 1))
    facility = old["facility"].objects.create(site_id=site.pk)
    referral = old["referral"].objects.create(
        screening_id=screening.pk, facility_id=facility.pk, due_on=date(2026, 6, 9)
    )
    cases = [
        ("view", "view review:screening", screening.pk, "view", "review:screening", person),
        ("view", "view review:person", gone, "view", "review:person", gone),
        ("export", "download review:pdf", screening.pk, "download", "review:pdf", person),
        ("change", "screening.pdf", screening.pk, "phone pdf", "", person),
        ("change", "sync.fetch", person, "sync fetch", "", person),
        ("change", "review needs_fix", screening.pk, "review", "needs_fix", person),
        ("change", "referral.outcome", referral.pk, "outcome", "", person),
        ("change", "import record", person, "import record", "", person),
        ("export", "export csv identified", uuid4(), "export identified", "csv", None),
        ("refused", "refused review:audit", "", "refused", "review:audit", None),
        ("refused", "refused sign in", 3, "refused sign in", "", None),
        ("change", "merge", person, "merge", "", person),
        ("change", "merge", gone, "merge", "", gone),
    ]
    for kind, action, subject, *_new in cases:
        old["auditevent"].objects.create(kind=kind, action=action, subject=str(subject))
    old["job"].objects.create(function="screening.review.data.exports.files.write_export")

    new = migrate(SECOND)

    events = list(new["auditevent"].objects.order_by("pk"))
    assert [(e.action, e.detail, e.person_id) for e in events] == [case[3:] for case in cases]
    assert all(event.kind == Action(event.action).kind for event in events)
    assert [event.subject for event in events[-2:]] == [str(gone), str(person)]
    assert new["job"].objects.get().name == "export"
