import secrets
from argparse import ArgumentParser
from random import Random
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import connection, transaction

from screening.demo import programme
from screening.demo.population import Population
from screening.records.bulk import larger_cache
from screening.records.models import Account, Person, Site


class Command(BaseCommand):
    help = "Fills an empty database with fictional people, and prints how to sign in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--screenings", type=int, default=2_000, metavar="N")
        parser.add_argument("--seed", type=int, default=1)

    def handle(self, *args: Any, screenings: int, seed: int, **options: Any) -> None:
        if screenings < 0:
            raise CommandError("--screenings: give a number of 0 or more.")
        call_command("migrate", verbosity=0)
        demo_accounts = Account.objects.filter(username__startswith="demo-")
        if Person.objects.exists() or Site.objects.exists() or demo_accounts.exists():
            raise CommandError(
                "This database already holds records, so nothing was added. "
                "Set DATA_DIR to a new folder, or DATABASE_URL to an empty database."
            )
        random, password = Random(seed), secrets.token_urlsafe(12)
        with transaction.atomic():
            beats = programme.set_up(random, screenings, password)
        with larger_cache(megabytes=300), connection.cursor() as cursor:
            Population(random, beats).fill(
                screenings, Account.objects.get(username=programme.ADMIN)
            )
            cursor.execute("ANALYZE")
        self.stdout.write(
            f"Added {screenings:,} fictional screenings, and the findings and care visits that "
            f"follow them. Sign in at /staff/ as {programme.ADMIN}, {programme.REVIEWER}, "
            f"{beats[0].worker} or {beats[0].clinician}.\nPassword: {password}"
        )
