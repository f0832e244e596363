"""The fictional programme's sites, villages, clinics and staff."""

import secrets
from datetime import timedelta
from random import Random
from typing import NamedTuple

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from screening.records.models import Account, Facility, Phone, Site, Village

ADMIN, REVIEWER = "demo-admin", "demo-reviewer"
SITES = [
    ("Demo Hills", "IN", "Asia/Kolkata"),
    ("Demo Plains", "IN", "Asia/Kolkata"),
    ("Demo Coast", "IN", "Asia/Kolkata"),
    ("Demo Vale", "GB", "Europe/London"),
    ("Demo County", "US", "America/Chicago"),
]
SCREENINGS_A_WORKER = 2_000
VILLAGES_A_WORKER = 3


class Beat(NamedTuple):
    """One worker's ground."""

    site: Site
    worker: Account
    villages: list[Village]
    facility: Facility
    clinician: Account


def set_up(random: Random, screenings: int, password: str) -> list[Beat]:
    """The reviewer has the first site. Every account gets `password`."""
    hashed = make_password(password)
    sites = [
        Site.objects.create(name=name, country=country, time_zone=zone)
        for name, country, zone in SITES
    ]
    clinics = [Facility.objects.create(site=site, name=f"{site} Clinic") for site in sites]
    Account.objects.create(username=ADMIN, password=hashed, role=Account.Role.ADMIN)
    reviewer = Account.objects.create(username=REVIEWER, password=hashed, role="reviewer")
    reviewer.sites.add(sites[0])
    clinicians = [
        Account.objects.create(
            username=f"demo-clinician-{number}", password=hashed, role="clinician"
        )
        for number in range(1, len(sites) + 1)
    ]
    for clinician, clinic in zip(clinicians, clinics, strict=True):
        clinician.sites.add(clinic.site)
        clinician.facilities.add(clinic)

    beats = []
    for place in range(max(2 * len(sites), screenings // SCREENINGS_A_WORKER)):
        site, clinic = sites[place % len(sites)], clinics[place % len(sites)]
        worker = Account.objects.create(username=f"demo-worker-{place + 1}", password=hashed)
        worker.sites.add(site)
        Phone.objects.create(
            worker=worker,
            key=secrets.token_bytes(32),
            last_sync_at=timezone.now() - timedelta(hours=random.expovariate(1 / 40)),
            unsent=random.choice([0, 0, 0, 2, 7]),
        )
        villages = Village.objects.bulk_create(
            Village(site=site, name=f"Demo village {place * VILLAGES_A_WORKER + number + 1}")
            for number in range(VILLAGES_A_WORKER)
        )
        beats.append(Beat(site, worker, villages, clinic, clinicians[place % len(sites)]))
    return beats
