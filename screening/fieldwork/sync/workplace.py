"""A worker's sites, places and models, each read at most once for a request."""

import hashlib
import json
from functools import cached_property
from typing import Any

from screening.fieldwork.sync import wire
from screening.records import bulk
from screening.records.model_versions import ActiveModels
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
    def models(self) -> ActiveModels:
        return ActiveModels(self.site_ids)

    def setup(self, known_version: str) -> dict[str, Any] | None:
        """None if the phone has it."""
        common = {form: self.models.at(form, None) for form in wire.FORMS}
        own = {
            site_id: {
                form: model
                for form in wire.FORMS
                if (model := self.models.at(form, site_id)).version != common[form].version
            }
            for site_id in self.site_ids
        }
        versions = {form: model.version for form, model in common.items()}
        own_versions = [[model.version for model in each.values()] for each in own.values()]
        sites = [
            site | {"clinicians_blind": self.models.sites[site["id"]].clinicians_blind}
            for site in self.sites
        ]
        parts = json.dumps([sites, self.villages, self.facilities, versions, own_versions])
        version = hashlib.sha256(parts.encode()).hexdigest()[:16]
        if version == known_version:
            return None
        return {
            "version": version,
            "sites": sites,
            "villages": [
                {"id": pk, "name": name, "site": site} for pk, name, site in self.villages
            ],
            "facilities": [
                {"id": pk, "name": name, "site": site} for pk, name, site in self.facilities
            ],
            "model_versions": versions,
            "models": {form: model.document for form, model in common.items()},
            "site_models": {
                str(site_id): {form: model.document for form, model in models.items()}
                for site_id, models in own.items()
            },
        }
