"""Caddy with the shipped Caddyfile, on loopback and with its own certificates."""

import os
from contextlib import suppress

from requests.adapters import HTTPAdapter

from tests.support.journey import RemoteFamily
from tests.support.server import ROOT, Service

ON_LOOPBACK_ONLY = """{
    admin off
    local_certs
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
"""
PHONE_ADDRESS = "127.0.0.9"


class Caddy(Service):
    def __init__(self, folder, url, upstream, caddyfile=ROOT / "deploy/Caddyfile"):
        self.url, self.log = url, folder / "caddy.log"
        self.certificate = str(folder / "caddy/pki/authorities/local/root.crt")
        shipped = caddyfile.read_text().replace("10s", "1s")
        (folder / "Caddyfile").write_text(shipped.replace("{\n", ON_LOOPBACK_ONLY, 1))
        self.command = ["caddy", "run", "--config", folder / "Caddyfile"]
        homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
        own = {"PUBLIC_URL": url, "UPSTREAMS": upstream, "PATH": os.environ["PATH"]}
        self.options = {"env": homes | own}

    def family(self):
        family = RemoteFamily(self.url)
        family.session.trust_env, family.session.verify = False, self.certificate
        adapter = HTTPAdapter()
        adapter.init_poolmanager(1, 1, source_address=(PHONE_ADDRESS, 0))
        family.session.mount("https://", adapter)
        return family

    def answers(self):
        with suppress(OSError):
            return self.family().session.get(f"{self.url}/readyz").ok
        return False
