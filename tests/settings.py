"""The site's own settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["DATA_DIR"] = tempfile.mkdtemp(prefix="memorycheck-")
atexit.register(shutil.rmtree, os.environ["DATA_DIR"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "PUBLIC_URL", "SECRET_KEY", "BACKUP_DIR"):
    os.environ.pop(name, None)

from screening.settings import *  # noqa: E402, F403

DATABASES["default"]["TEST"] = {"NAME": ":memory:"}  # noqa: F405
RATE_LIMIT_FACTOR = 1000
# Or each new test client would first look through every static file.
WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]
