"""Django's settings. All that an operator may change comes from the environment."""

from datetime import timedelta
from pathlib import Path

from csp.constants import NONE, SELF

from screening import assets, environment
from screening.environment import whole_number

DEBUG = False
DEFAULT_DATA_DIR = Path.home() / ".memorycheck" if assets.IS_INSTALLED else assets.ROOT / "data"
DATA_DIR = environment.private_folder("DATA_DIR", DEFAULT_DATA_DIR)
BACKUP_DIR = Path(environment.text("BACKUP_DIR") or DATA_DIR / "backups").expanduser().resolve()
DATABASES = {"default": environment.database("DATABASE_URL", DATA_DIR / "memorycheck.sqlite3")}
REDIS_URL = environment.redis_url("REDIS_URL")

_public = environment.public_url("PUBLIC_URL")
PUBLIC_URL = _public.geturl()
USES_HTTPS = _public.scheme == "https"
TRUSTED_PROXIES = environment.networks("TRUSTED_PROXIES", "127.0.0.1 ::1")
ALLOWED_HOSTS = (
    [_public.netloc.removesuffix(f":{_public.port}")]
    if PUBLIC_URL
    else ["localhost", "127.0.0.1", "[::1]"]
)
if USES_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True

SECRET_KEY_FILE = DATA_DIR / "secret_key"
SECRET_KEY = environment.secret_key(
    "SECRET_KEY",
    SECRET_KEY_FILE,
    # Machines that each made their own would sign one another's users out.
    must_be_given=USES_HTTPS and "postgresql" in DATABASES["default"]["ENGINE"],
)

DRAFT_DAYS = whole_number("DRAFT_DAYS", 30)
RESULT_MONTHS = whole_number("RESULT_MONTHS", 13, maximum=1200)
BACKUP_DAYS = whole_number("BACKUP_DAYS", 30)
FILE_HOURS = whole_number("FILE_HOURS", 24)
OPERATOR_NAME = environment.text("OPERATOR_NAME")
OPERATOR_CONTACT = environment.text("OPERATOR_CONTACT")
DEFAULT_COUNTRY = environment.country("DEFAULT_COUNTRY")
HELP_LINES_FILE = environment.existing_file("HELP_LINES_FILE")

WEB_PROCESSES = whole_number("WEB_PROCESSES", 2, maximum=64)
JOB_SILENCE_SECONDS = whole_number("JOB_SILENCE_SECONDS", 45, minimum=3)
CLIENT_SILENCE_SECONDS = whole_number("CLIENT_SILENCE_SECONDS", 60, minimum=5)
RATE_LIMIT_FACTOR = whole_number("RATE_LIMIT_FACTOR", 1, maximum=1_000_000)
METRICS_TOKEN = environment.text("METRICS_TOKEN")
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
UPLOAD_BYTES = 25 * 1024 * 1024

INSTALLED_APPS = [
    "questionnaires",
    "screening",
    "screening.records",
    "screening.family",
    "screening.fieldwork",
    "screening.review",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "crispy_forms",
    "django_filters",
    "django_otp",
    "django_otp.plugins.otp_totp",
]

MIDDLEWARE = [
    "screening.middleware.front_door",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "screening.middleware.observe",
    "screening.middleware.keep_private",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "screening.languages.choice.choose_language",
    "screening.middleware.limit_rate",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "screening.middleware.limit_size",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "screening.review.trail.middleware.StaffMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "screening.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [assets.ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.i18n",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
CRISPY_TEMPLATE_PACK = "questions"
CRISPY_ALLOWED_TEMPLATE_PACKS = [CRISPY_TEMPLATE_PACK]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "records.Account"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "/staff/login/"
LOGIN_REDIRECT_URL = "/staff/"
LOGOUT_REDIRECT_URL = LOGIN_URL
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By name and address together: one worker's slips must not lock out a whole camp.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "review/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
OTP_TOTP_ISSUER = "MemoryCheck"

LANGUAGE_CODE = "en"
# screening.languages keeps this up to date, as languages are published.
LANGUAGES = [("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [assets.ROOT / "locale"]
TIME_ZONE = environment.time_zone("TIME_ZONE")

# Served from where they are, so no process keeps a collected copy on its disk.
STATIC_URL = f"/static/{assets.static_digest()}/"
STATICFILES_DIRS = [assets.ROOT / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 365 * 24 * 3600

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
# No other site learns a private link. "no-referrer" would also blank the Origin that CSRF needs.
SECURE_REFERRER_POLICY = "same-origin"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "screening.operations.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "screening": {"level": environment.choice("LOG_LEVEL", "info", "warning", "error").upper()},
        # Each refused request has its line already.
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},
        # It warns of each request that waits for a thread.
        "waitress.queue": {"level": "ERROR"},
    },
}
