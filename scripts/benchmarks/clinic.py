"""The clinic's pages on a large database."""

import json
import time
from collections.abc import Iterator

from scripts.benchmarks.demo_data import DISTRICT, demo_server, password
from scripts.benchmarks.figure import Figure, p95
from scripts.benchmarks.staff_pages import BUDGET_MS, REPEATS
from tests.support.console import Staff
from tests.support.server import Server

RECORDS = """
import json
from django.db.models import Count
hers = Referral.objects.filter(facility__account__username="demo-clinician-1")
longest = hers.filter(is_signed=True).annotate(n=Count("person__facts")).order_by("-n").first()
waiting = hers.filter(state="open").order_by("-due_on")[:%d]
print(json.dumps([str(longest.pk), longest.code, [str(each.pk) for each in waiting]]))
"""


def milliseconds(clinician: Staff, path: str, **posted: str) -> float:
    started = time.perf_counter()
    reply = clinician.open(f"/clinic/{path}", **posted)
    if reply.status != 200 or not reply.url.startswith("/clinic/"):
        raise RuntimeError(f"{path} answered {reply.status} at {reply.url}")
    return (time.perf_counter() - started) * 1000


def timings(server: Server, password: str) -> dict[str, float]:
    longest, code, waiting = json.loads(server.python(RECORDS % (REPEATS + 1)))
    clinician = Staff(server, "demo-clinician-1", password, lands_on="/clinic/")
    requests: dict[str, tuple[str, dict[str, str]]] = {
        "who is expected": ("", {}),
        "over a month late": ("?late", {}),
        "a summary": (f"referrals/{longest}/", {}),
        "from a code to its summary": ("code/", {"code": code}),
    }
    found = {}
    for name, (path, posted) in requests.items():
        times = [milliseconds(clinician, path, **posted) for _ in range(REPEATS + 1)]
        found[name] = p95(times[1:])
    signing = [milliseconds(clinician, f"referrals/{pk}/", value="mci") for pk in waiting]
    return found | {"signing, and the page after it": p95(signing[1:])}


def figures(server: Server, secret: str, where: str, budget: int = BUDGET_MS) -> Iterator[Figure]:
    """
    Each is fetched 20 times over loopback from `serve` on a `demo` database, audit write included.
    The summary is that of the person with the longest history.
    """
    for name, taken in timings(server, secret).items():
        yield Figure(f"clinic: {name}, {where}, p95", taken, "ms", budget)


def measure() -> Iterator[Figure]:
    with demo_server(DISTRICT) as server:
        yield from figures(server, password(DISTRICT), f"{DISTRICT:,} screenings")
