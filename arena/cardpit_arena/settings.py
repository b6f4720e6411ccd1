"""The arena's settings. Whatever an operator may change comes from the environment."""

from datetime import timedelta
from pathlib import Path

from django.http.request import split_domain_port

import cardpit
from cardpit_arena.common import datadir
from cardpit_arena.common import environment as env
from cardpit_arena.common.logs import shorten_disallowed_host

# From the environment

DATA_DIR = env.data_folder()
SECRET_KEY = env.text("CARDPIT_SECRET_KEY") or datadir.secret_key(DATA_DIR)
DEBUG = env.flag("CARDPIT_DEBUG", False)
REDIS_URL = env.redis_url()
TRUST_BOTS = env.flag("CARDPIT_TRUST_BOTS", False)
REGISTRATION_OPEN = env.flag("CARDPIT_REGISTRATION_OPEN", True)
METRICS_TOKEN = env.text("CARDPIT_METRICS_TOKEN")
BOT_CACHE_BYTES = env.number("CARDPIT_BOT_CACHE_MB", 512) * 2**20
BOT_PACKAGES = env.folder("CARDPIT_BOT_PACKAGES")
BOT_MEMORY_BYTES = env.number("CARDPIT_BOT_MEMORY_MB", 512, minimum=512) * 2**20
KEEP_LOGS_DAYS = env.number("CARDPIT_KEEP_LOGS_DAYS", 0)
KEEP_RECORDS_DAYS = env.number("CARDPIT_KEEP_RECORDS_DAYS", 0)

MAX_SIGNUPS_PER_DAY = env.number("CARDPIT_MAX_SIGNUPS_PER_DAY", 400)  # from one address
MAX_USERS = env.number("CARDPIT_MAX_USERS", 10_000)
MAX_BOTS_PER_USER = env.number("CARDPIT_MAX_BOTS_PER_USER", 50)
MAX_VERSIONS_PER_DAY = env.number("CARDPIT_MAX_VERSIONS_PER_DAY", 100)
MAX_STORAGE_BYTES = env.number("CARDPIT_MAX_STORAGE_MB", 500) * 2**20
MAX_QUEUED_CHALLENGES = env.number("CARDPIT_MAX_QUEUED_CHALLENGES", 20)
MAX_OPEN_TOURNAMENTS = env.number("CARDPIT_MAX_OPEN_TOURNAMENTS", 5)
MATCH_BUDGET_HOURS = env.number("CARDPIT_MATCH_BUDGET_HOURS", 4)
STAFF_MATCH_BUDGET_HOURS = env.number("CARDPIT_STAFF_MATCH_BUDGET_HOURS", 24)
MAX_OPEN_STREAMS = env.number("CARDPIT_MAX_OPEN_STREAMS", 1000)

# The site's address, and the proxy in front of it

site = env.site()
default_hosts = [split_domain_port(site.netloc)[0]] if site else ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = env.items("CARDPIT_ALLOWED_HOSTS", default_hosts)
CSRF_TRUSTED_ORIGINS = [site.geturl()] if site else []
PROXIES = env.proxies(["127.0.0.1", "::1"] if site else [])

https = site is not None and site.scheme == "https"
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = https
SECURE_SSL_HOST = site.netloc if site else None
SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = https

# Storage

database = env.database(DATA_DIR)
DATABASES = {"default": database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT, file_store = env.file_store(DATA_DIR)
STORAGES = {
    "default": file_store,
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

# Django

INSTALLED_APPS = [
    "cardpit_arena.accounts",
    "cardpit_arena.catalog",
    "cardpit_arena.bots",
    "cardpit_arena.contests",
    "cardpit_arena.notifications",
    "cardpit_arena.matches",
    "cardpit_arena.ratings",
    "cardpit_arena.tournaments",
    "cardpit_arena.rosters",
    "cardpit_arena.watching",
    "cardpit_arena.playing",
    "cardpit_arena.submissions",
    "cardpit_arena.operations",
    "cardpit_arena.maintenance",
    "cardpit_arena.api",
    "cardpit_arena.web",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
]

MIDDLEWARE = [
    "cardpit_arena.middleware.streaming.StreamingMiddleware",
    "cardpit_arena.middleware.cors.PublicReadsCorsMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "cardpit_arena.middleware.content_security_policy.ContentSecurityPolicyMiddleware",
    "cardpit_arena.middleware.api_errors.ApiErrorMiddleware",
    "cardpit_arena.middleware.request_validation.RequestValidationMiddleware",
    "cardpit_arena.middleware.monitoring_bypass.MonitoringBypassMiddleware",
    "cardpit_arena.middleware.outages.OutageMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "cardpit_arena.middleware.connection_reuse.ConnectionReuseMiddleware",
    "cardpit_arena.submissions.act_once.ActOnceMiddleware",
    "cardpit_arena.middleware.time_zone.TimeZoneMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "cardpit_arena.middleware.suspensions.SuspensionMiddleware",
    "cardpit_arena.submissions.changed_login.ChangedLoginMiddleware",
    "cardpit_arena.middleware.removed_games.RemovedGameMiddleware",
    "axes.middleware.AxesMiddleware",
]
CSRF_FAILURE_VIEW = "cardpit_arena.submissions.changed_login.csrf_failure"

ROOT_URLCONF = "cardpit_arena.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["cardpit_arena.submissions.form_owner"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

# Each process keeps the brackets that it drew last. The largest take half a megabyte.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 90},
    }
}

# Static files are served from where the apps keep them, so there is nothing to collect.
STATIC_URL = "/static/"
STATICFILES_DIRS = [("viewer", Path(cardpit.__file__).parent / "viewer" / "static")]
WHITENOISE_USE_FINDERS = True

TIME_ZONE = "UTC"
USE_I18N = False

log_format = env.choice("CARDPIT_LOG_FORMAT", "text", "json")
log_level = env.choice("CARDPIT_LOG_LEVEL", "warning", "info", "error").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "cardpit_arena.common.logs.TextFormatter"},
        "json": {"()": "cardpit_arena.common.logs.JsonFormatter"},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": log_format}},
    "root": {"handlers": ["console"], "level": "ERROR" if log_level == "ERROR" else "WARNING"},
    "loggers": {
        "cardpit_arena": {"level": log_level},
        "cardpit_workers": {"level": log_level},
        # With DEBUG off, Django would only mail its errors.
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"filters": [shorten_disallowed_host]},
    },
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "cardpit_arena.middleware.suspensions.SuspensionBackend",
]
PASSWORD_HASHERS = [
    "cardpit_arena.accounts.hashers.Argon2idHasher",
    # For stored hashes. Each is replaced at its user's next login.
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 14 * 24 * 3600  # how long a sign-in link works
LOGIN_URL = "/login/"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "/"

# Locking the pair keeps a stranger from locking a user out from elsewhere.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "cardpit_arena.accounts.lockout.username_tried"
AXES_CLIENT_IP_CALLABLE = "cardpit_arena.accounts.lockout.client_address"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True

KNOX_TOKEN_MODEL = "knox.AuthToken"
REST_KNOX = {"AUTH_HEADER_PREFIX": "Bearer", "TOKEN_TTL": None}

# The API

REST_FRAMEWORK = {
    # Sessions too, so that the pages can link to logs and files.
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "cardpit_arena.api.authentication.BearerTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_PARSER_CLASSES": [
        "cardpit_arena.api.parsers.JSONParser",
        "cardpit_arena.api.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "cardpit_arena.api.negotiation.LenientNegotiation",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "cardpit_arena.api.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "cardpit_arena.api.schema.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "cardpit_arena.api.errors.exception_handler",
}

# Any page may read what is public. It may send no cookie and no token.
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "HEAD"]
CORS_ALLOW_HEADERS = ["accept", "cache-control", "content-type", "if-none-match", "last-event-id"]
CORS_EXPOSE_HEADERS = [
    *("Cardpit-Sequence", "Cardpit-Setup", "Content-Disposition"),
    *("ETag", "Link", "Retry-After"),
]

SPECTACULAR_SETTINGS = {
    "TITLE": "Cardpit",
    "DESCRIPTION": "An arena where bots play card games for Elo.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    # Forms work too, but given the choice, a generated client sends one, which holds no objects.
    "PARSER_WHITELIST": ["rest_framework.parsers.JSONParser"],
    "ENUM_NAME_OVERRIDES": {
        "MatchStatus": "cardpit_arena.matches.models.Match.Status",
        "TournamentStatus": "cardpit_arena.tournaments.models.Tournament.Status",
        "EntryStatus": "cardpit_arena.tournaments.models.Entry.Status",
        "VersionStatus": "cardpit_arena.bots.models.BotVersion.Status",
        "NotificationKind": "cardpit_arena.notifications.models.Notification.Kind",
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
