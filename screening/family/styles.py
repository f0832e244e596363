"""The home page carries its styles, so that on a slow line it shows a round trip sooner."""

import base64
import hashlib

from csp.constants import SELF
from csp.decorators import csp_update
from django.utils.safestring import mark_safe

from screening.assets import ROOT

STYLES = mark_safe((ROOT / "static" / "site.css").read_text(encoding="utf-8"))
DIGEST = base64.b64encode(hashlib.sha256(STYLES.encode()).digest()).decode()
allows_styles = csp_update({"style-src": [SELF, f"'sha256-{DIGEST}'"]})
