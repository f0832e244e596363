import errno
import io
from datetime import timedelta

import pytest
from django.utils import timezone

from screening import jobs
from screening.jobs import files, queue
from screening.jobs.catalogue import FUNCTIONS, function_of
from screening.jobs.run import Run
from screening.records.models import Job, Person, StoredFile
from screening.records.services import erasure
from screening.records.stored_files import delete_files
from tests.support.factories import PersonFactory
from tests.support.jobs import run_waiting_jobs

pytestmark = pytest.mark.django_db
TEXT = "text/plain"
ATTEMPTS = []


def write_greeting(run, name):
    run.progress(1, 1)
    with run.output("greeting.txt", TEXT) as file:
        file.write(f"hello {name}".encode())
    return {"greeted": 1}


def fail(run, how):
    write_greeting(run, "nobody")
    raise {
        "plainly": jobs.JobFailed("Row 3 has no age."),
        "disk": OSError(errno.ENOSPC, "No space left on device"),
        "file": StoredFile.DoesNotExist(),
        "bug": KeyError("Ramkali"),
    }[how]


def be_cancelled(run):
    write_greeting(run, "nobody")
    jobs.cancel(Job.objects.get())
    run.progress(1, 2)
    pytest.fail("went on after being cancelled")


def export_during_erasure(run, says_whom, erased):
    """Its first attempt is overtaken by an erasure. The outcome counts the attempts."""
    ATTEMPTS.append(run)
    listed = list(Person.objects.filter(name__in=["Ramkali", "Sita"]).order_by("name"))
    if says_whom:
        run.holds(person.pk for person in listed)
    with run.output("people.txt", TEXT) as file:
        file.write(", ".join(person.name for person in listed).encode())
    erasure.erase(people=Person.objects.filter(name=erased), actor=None)
    return sum(attempt.job.pk == run.job.pk for attempt in ATTEMPTS)


@pytest.fixture(autouse=True)
def catalogued(monkeypatch):
    for function in (write_greeting, fail, be_cancelled, export_during_erasure):
        monkeypatch.setitem(FUNCTIONS, function.__name__, f"{__name__}.{function.__name__}")


def finished(function, **arguments):
    job = jobs.enqueue(function.__name__, owner=None, **arguments)
    run_waiting_jobs()
    job.refresh_from_db()
    return job


def content_of(job):
    with jobs.open_file(job.files.get()) as file:
        return file.read()


def fall_silent():
    Job.objects.update(seen_at=timezone.now() - timedelta(hours=1))
    queue.retry_abandoned()


def test_a_job_leaves_its_outcome_progress_and_file():
    job = finished(write_greeting, name="सीता")
    assert (job.state, job.outcome, job.done, job.total) == ("done", {"greeted": 1}, 1, 1)
    assert content_of(job) == "hello सीता".encode()


@pytest.mark.parametrize(
    ("how", "cause"),
    [("plainly", "Row 3"), ("disk", "disk is full"), ("file", "expired"), ("bug", "went wrong")],
)
def test_a_failed_job_says_why_and_leaves_no_file(how, cause):
    job = finished(fail, how=how)
    assert job.state == "failed"
    assert cause in job.error
    assert not StoredFile.objects.exists()


def test_a_cancelled_job_stops_and_leaves_no_file():
    assert finished(be_cancelled).state == "cancelled"
    assert not StoredFile.objects.exists()


@pytest.mark.parametrize(
    ("says_whom", "erased", "attempts", "content"),
    [
        (True, "Ramkali", 2, b"Sita"),
        (False, "Ramkali", 2, b"Sita"),
        (True, "Gita", 1, b"Ramkali, Sita"),
    ],
)
def test_a_job_starts_again_only_if_it_may_hold_the_erased(says_whom, erased, attempts, content):
    for name in ("Ramkali", "Sita", "Gita"):
        PersonFactory(name=name)
    job = finished(export_during_erasure, says_whom=says_whom, erased=erased)
    assert (job.outcome, content_of(job)) == (attempts, content)


def test_every_name_has_its_function():
    assert all(callable(function_of(Job(name=name))) for name in Job.Name)


def test_only_one_worker_gets_a_job():
    job = jobs.enqueue("write_greeting", owner=None, name="a")
    assert queue.claim(job.pk) == job
    queue.retry_abandoned()
    assert queue.claim(job.pk) is None


def test_a_worker_given_up_for_dead_changes_nothing():
    job = jobs.enqueue("write_greeting", owner=None, name="a")
    late = Run(queue.claim(job.pk))
    fall_silent()
    run_waiting_jobs()
    late.perform()
    assert Job.objects.get().state == "done"
    assert content_of(job) == b"hello a"


def test_a_job_that_kills_every_worker_is_given_up():
    job = jobs.enqueue("write_greeting", owner=None, name="a")
    for _ in range(queue.MAX_CRASHES):
        assert queue.claim(job.pk)
        fall_silent()
    job.refresh_from_db()
    assert job.state == "failed"
    assert "stopped each time" in job.error


@pytest.mark.parametrize("size", [0, 1, files.CHUNK_BYTES, 2 * files.CHUNK_BYTES + 1])
def test_a_file_comes_back_whole(size):
    content = (bytes(range(251)) * (size // 251 + 1))[:size]
    response = jobs.file_response(jobs.save_file(io.BytesIO(content), name="सूची.csv", owner=None))
    assert b"".join(response.streaming_content) == content
    assert response["Content-Length"] == str(size)


def test_a_file_removed_during_its_download_does_not_pass_for_whole():
    stored = jobs.save_file(io.BytesIO(bytes(files.CHUNK_BYTES + 1)), name="a", owner=None)
    download = files.contents(stored)
    next(download)
    delete_files(StoredFile.objects.all())
    with pytest.raises(StoredFile.DoesNotExist):
        next(download)
