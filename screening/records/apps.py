from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RecordsConfig(AppConfig):
    name = "screening.records"
    verbose_name = _("Sites, places and accounts")
