"""Django's settings. What an operator may change comes from the environment: see docs/web.md."""

import os
from pathlib import Path

from cefr_models.paths import home
from chatbot import services
from chatbot.environment import (
    flag,
    optional_number,
    positive_number,
    stored_secret,
    translated_languages,
)
from chatbot.hosting.environment import allowed_hosts, site_url, trusted_proxies

PACKAGE = Path(__file__).resolve().parent
# A wheel has templates/ and static/ inside the package; a clone has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = flag("LEVELCHAT_DEBUG")
SECRET_KEY = os.environ.get("LEVELCHAT_SECRET_KEY") or stored_secret(home() / "secret-key")
RETENTION_DAYS = optional_number("LEVELCHAT_RETENTION_DAYS")

# `serve` adds the addresses that it listens on, and with --lan fills in SITE_URL.
SITE_URL = site_url()
ALLOWED_HOSTS = allowed_hosts(SITE_URL)
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
TRUSTED_PROXIES = trusted_proxies() if SITE_URL else []
if SITE_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = SITE_URL.removeprefix("https://")
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains, or preloaded, would bind a school's other sites too.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

REPLY_THREADS = 8
QUEUE_LIMIT = positive_number("LEVELCHAT_QUEUE_LIMIT", default=100)
QUEUE_LIMIT_PER_LEARNER = 3
REQUESTS_A_MINUTE = positive_number("LEVELCHAT_RATE_LIMIT", default=120)
METRICS_TOKEN = os.environ.get("LEVELCHAT_METRICS_TOKEN", "")
# Far above the longest message, so that a long paste gets an error and not a closed socket.
MAX_FRAME_BYTES = 256 * 1024

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "chatbot",
    "chatbot.accounts",
    "chatbot.classes",
    "chatbot.conversations",
    "chatbot.studies",
    "chatbot.tutoring",
    "chatbot.vocabulary",
    "chatbot.workers",
]

MIDDLEWARE = [
    "chatbot.monitoring.probes.probes",
    "django.middleware.security.SecurityMiddleware",
    "chatbot.security.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    # Past the static files, every answer may be private, on a computer that is shared.
    "django.views.decorators.cache.never_cache",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "chatbot.urls"
ASGI_APPLICATION = "chatbot.asgi.application"
REDIS_URL = services.redis_url()
CHANNEL_LAYERS = {"default": services.channel_layer(REDIS_URL)}

DATABASES = {"default": services.database(home() / "levelchat.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
_VALIDATION = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATION}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_VALIDATION}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATION}.UserAttributeSimilarityValidator"},
]
LOGIN_URL = "accounts:sign_in"
# In the session, so that signing out leaves no learner's name behind in a cookie.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
# The cookie is a guest's only key to their chats, so each visit renews it for a year.
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60
SESSION_SAVE_EVERY_REQUEST = True
SESSION_ENGINE = "chatbot.sessions"
# Every app on localhost shares one cookie jar, whatever its port.
SESSION_COOKIE_NAME = "levelchat_session"
CSRF_COOKIE_NAME = "levelchat_csrf"
CSRF_COOKIE_HTTPONLY = True

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Served where they lie, so there is nothing to collect. Their names carry no hash, so
# browsers must ask each time whether a file has changed.
STATIC_URL = "/static/"
STATIC_ROOT = ASSETS / "static"
WHITENOISE_USE_FINDERS = False
WHITENOISE_MAX_AGE = 0

LANGUAGE_CODE = "en"
LOCALE_PATHS = [home() / "locale"]
LANGUAGES = [("en", "English"), *translated_languages(LOCALE_PATHS[0])]
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "chatbot": {"level": "INFO"},
        "django": {"handlers": [], "level": "INFO" if DEBUG else "ERROR"},
    },
}
