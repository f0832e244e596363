from django.utils.translation import gettext_lazy as _

LINES = [_("This field is required."), _("Enter a valid date.")]
