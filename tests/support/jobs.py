"""Jobs in the test's own process and transaction."""

from screening.jobs import queue
from screening.jobs.run import Run


def run_waiting_jobs():
    while job_ids := queue.waiting():
        Run(queue.claim(job_ids[0])).perform()
