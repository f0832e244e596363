"""Counts of requests and jobs, for Prometheus."""

import os
from collections.abc import Iterator

from django.db import Error
from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from screening.operations.rates import PER_MINUTE
from screening.records.models import Job

STATUSES = ("2xx", "3xx", "4xx", "5xx", "429")

REQUESTS = Counter("memorycheck_requests", "Requests answered", ["kind", "status"], registry=None)
SECONDS = Histogram(
    "memorycheck_request_seconds",
    "Time taken to answer",
    ["kind"],
    buckets=(0.015, 0.05, 0.2, 0.5, 1, 5),
    registry=None,
)


def open_files() -> None:
    """Call in each serving process. Every count starts at 0, and none needs disk space later."""
    for kind in PER_MINUTE:
        SECONDS.labels(kind)
        for status in STATUSES:
            REQUESTS.labels(kind, status)


def count_request(kind: str, status: int, seconds: float) -> None:
    REQUESTS.labels(kind, "429" if status == 429 else f"{status // 100}xx").inc()
    SECONDS.labels(kind).observe(seconds)


class Jobs(Collector):
    def collect(self) -> Iterator[Metric]:
        try:
            counts = dict(Job.objects.values_list("state").annotate(Count("pk")))
            since = Job.objects.filter(state=Job.State.WAITING).aggregate(at=Min("seen_at"))["at"]
        except Error:  # the counts of failed requests matter most when the database is down
            return
        jobs = GaugeMetricFamily("memorycheck_jobs", "Jobs of all servers", labels=["state"])
        for state in Job.State.values:
            jobs.add_metric([state], counts.get(state, 0))
        yield jobs
        wait = (timezone.now() - since).total_seconds() if since else 0
        yield GaugeMetricFamily("memorycheck_job_wait_seconds", "The longest wait", wait)


def exposition() -> bytes:
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(REQUESTS)
        registry.register(SECONDS)
    registry.register(Jobs())
    return generate_latest(registry)
