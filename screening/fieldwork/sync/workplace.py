"""A worker's sites, places and models, each read at most once for a request."""

import hashlib
import json
from functools import cached_property
from typing import Any

from screening.fieldwork.sync import wire
from screening.records import bulk
from screening.records.model_versions import active_model, active_models
from screening.records.models import Account, Facility, Village


class Workplace:
    def __init__(self, worker: Account) -> None:
        self.worker = worker

    @cached_property
    def sites(self) -> list[dict[str, Any]]:
        rows = bulk.rows(
            "SELECT site.id, country, time_zone FROM records_site site JOIN records_account_sites"
            " ON site_id = site.id WHERE account_id = %s ORDER BY name",
            [self.worker.pk],
        )
        return [{"id": pk, "country": country, "time_zone": zone} for pk, country, zone in rows]

    @property
    def site_ids(self) -> list[int]:
        return [site["id"] for site in self.sites]

    def places(self, model: Any) -> list[tuple[int, str, int]]:
        """The id, name and site of each."""
        ids = self.site_ids or [0]
        return bulk.rows(
            f"SELECT id, name, site_id FROM {model._meta.db_table}"
            f" WHERE site_id IN ({bulk.marks(ids)}) ORDER BY name, id",
            ids,
        )

    @cached_property
    def villages(self) -> list[tuple[int, str, int]]:
        return self.places(Village)

    @cached_property
    def facilities(self) -> list[tuple[int, str, int]]:
        return self.places(Facility)

    @cached_property
    def models(self) -> dict[str, Any]:
        return active_models(*wire.FORMS)

    def model(self, form: str) -> Any:
        return self.models.get(form) or active_model(form)

    def setup(self, known_version: str) -> dict[str, Any] | None:
        """None if the phone has it."""
        versions = {form: model.version for form, model in self.models.items()}
        parts = json.dumps([self.sites, self.villages, self.facilities, versions])
        version = hashlib.sha256(parts.encode()).hexdigest()[:16]
        if version == known_version:
            return None
        return {
            "version": version,
            "sites": self.sites,
            "villages": [
                {"id": pk, "name": name, "site": site} for pk, name, site in self.villages
            ],
            "facilities": [
                {"id": pk, "name": name, "site": site} for pk, name, site in self.facilities
            ],
            "model_versions": versions,
            "models": {form: model.document for form, model in self.models.items()},
        }
