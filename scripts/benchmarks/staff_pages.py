"""The console's pages on a large database."""

import json
import time
from collections.abc import Iterator

from scripts.benchmarks.demo_data import DISTRICT, demo_server, password
from scripts.benchmarks.figure import Figure, p95
from tests.support.console import Staff
from tests.support.server import Server

BUDGET_MS = 100
REPEATS = 20

RECORDS = """
import json
referrals = Referral.objects.filter(site__name="Demo Hills").exclude(screening=None)
referral = referrals.order_by("pk").first()
screening = referral.screening
print(json.dumps({
    "screening": str(screening.pk), "person": str(screening.person_id), "code": referral.code,
    "site": screening.site_id, "worker": screening.worker_id, "referral": str(referral.pk),
}))
"""
# Filters that match little or nothing are the slow ones, since no early stop helps them.
PAGES = [
    "",
    "review/",
    "review/?reason=6&form=future",
    "screenings/",
    "screenings/?page=200",
    "screenings/?form=future",
    "screenings/?site={site}&state=rejected&advice=urgent",
    "screenings/?worker={worker}&state=counted",
    "screenings/?flag=too_quick",
    "screenings/?flag=resent",
    "screenings/{screening}/",
    "screenings/{screening}/correct/",
    "people/{person}/",
    "people/{person}/edit/",
    "people/{person}/refer/",
    "history/{referral}/undo/",
    "lists/urgent/",
    "lists/not-referred/",
    "lists/not-referred/?assigned={worker}",
    "lists/no-worker/",
    "lists/stronger-advice/",
    "lists/held/",
    "lists/conflicts/",
    "lists/due/",
    "lists/due/?step=care_visit",
    "referrals/{referral}/",
    "referrals/",
    "referrals/?state=all",
    "referrals/?state=attended&site={site}&diagnosis=dementia",
    "referrals/?state=all&worker={worker}",
    "referrals/?state=all&form=future",
    "referrals/?state=all&date_from=2000-01-01&date_to=2100-01-01&site={site}",
    "referrals/?state=all&date_from=2000-01-01&date_to=2100-01-01",
    "referrals/by-worker/",
    "workers/",
    "workers/{worker}/",
    "rejected/",
    "lists/asked/",
    "lists/unreachable/",
    "dashboard/people/screened/",
    "dashboard/people/unscreened/",
    "dashboard/people/advised/",
    "dashboard/people/registered/",
    "dashboard/people/completion/",
    "dashboard/people/diagnosed/",
    "dashboard/people/not_referred/",
    "dashboard/people/in_care/",
    "dashboard/people/overdue/",
    "exports/",
    "monthly-report/",
]
ADMINS_PAGES = ["accounts/", "audit/", "audit/?subject={person}", "audit/?kind=erase"]
ADMINS_PAGES += ["sites/", "imports/", "languages/", "models/", "accuracy/{site}/sample/"]
SEARCHES = ["nobody of this name", "a", "98765", "{code}"]


def milliseconds(staff: Staff, path: str, posted: dict[str, str]) -> float:
    started = time.perf_counter()
    reply = staff.open(f"/staff/{path}", **posted)
    if reply.status != 200 or "/login/" in reply.url:
        raise RuntimeError(f"{path} answered {reply.status} at {reply.url}")
    return (time.perf_counter() - started) * 1000


def timings(server: Server, password: str) -> dict[str, float]:
    ids = json.loads(server.python(RECORDS))
    found = {}
    for role, paths in (("admin", PAGES + ADMINS_PAGES), ("reviewer", PAGES)):
        staff = Staff(server, f"demo-{role}", password)
        requests = {f"/staff/{path}": (path.format(**ids), {}) for path in paths}
        requests |= {
            f"search {text!r}": ("search/", {"text": text.format(**ids)}) for text in SEARCHES
        }
        for name, request in requests.items():
            milliseconds(staff, *request)
            found[f"{name} as {role}"] = p95(
                [milliseconds(staff, *request) for _ in range(REPEATS)]
            )
    return found


def figures(server: Server, secret: str, where: str, budget: int = BUDGET_MS) -> Iterator[Figure]:
    """
    Each page and search is fetched 20 times over loopback from `serve` on a `demo` database, after
    one fetch to warm it, as an admin and as a reviewer. Each has its own p95, audit write included.
    """
    found = timings(server, secret)
    ranked = sorted(found, key=found.__getitem__)
    yield Figure(f"typical staff page, {where}, p95", found[ranked[len(ranked) // 2]], "ms", budget)
    for name in ranked:
        if name == ranked[-1] or found[name] > budget:
            yield Figure(f"{name}, {where}, p95", found[name], "ms", budget)


def measure() -> Iterator[Figure]:
    with demo_server(DISTRICT) as server:
        yield from figures(server, password(DISTRICT), f"{DISTRICT:,} screenings")
