"""A site's choices about its accuracy sample."""

from django.db import transaction

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Site
from screening.records.models.places import today_at


@transaction.atomic
def change(
    *, site: Site, share: float, clinicians_blind: bool, is_new_round: bool = False, actor: Account
) -> None:
    """Invitations that were already drawn stand."""
    site.sample_share, site.clinicians_blind = share, clinicians_blind
    if is_new_round or (share and not site.sample_since):
        site.sample_since = today_at(site)
    site.save(update_fields=["sample_share", "clinicians_blind", "sample_since"])
    audit.log(actor, Action.SET_SAMPLE, site, detail=f"{share:.1%}" + ", blind" * clinicians_blind)
