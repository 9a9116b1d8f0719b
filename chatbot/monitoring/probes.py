"""/health, /ready and /metrics. They come before the host check: a monitor uses any address."""

from collections.abc import Callable
from http import HTTPStatus

import redis
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from chatbot.logs import OUTAGES
from chatbot.monitoring.metrics import Figures
from chatbot.security import View
from chatbot.workers.crew import crew

_REDIS_SECONDS = 2


def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"web": "ready"})


def ready(request: HttpRequest) -> HttpResponse:
    parts: dict[str, Callable[[], str]] = {"database": _database, "model": crew().model_state}
    if settings.REDIS_URL:
        parts["redis"] = _redis
    states = dict.fromkeys(parts, "unreachable")
    for name, state in parts.items():
        try:
            states[name] = state()
        except OUTAGES:
            if name == "database":
                break
    all_ready = set(states.values()) == {"ready"}
    return JsonResponse(states, status=200 if all_ready else HTTPStatus.SERVICE_UNAVAILABLE)


def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    if not token or not constant_time_compare(given, f"Bearer {token}"):
        return HttpResponseNotFound()
    return HttpResponse(generate_latest(Figures()), CONTENT_TYPE_LATEST)


def probes(get_response: View) -> View:
    views = {f"/{view.__name__}": never_cache(view) for view in (health, ready, metrics)}
    return lambda request: views.get(request.path.rstrip("/"), get_response)(request)


def _database() -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return "ready"


def _redis() -> str:
    limits = {"socket_connect_timeout": _REDIS_SECONDS, "socket_timeout": _REDIS_SECONDS}
    with redis.Redis.from_url(settings.REDIS_URL, **limits) as client:
        client.ping()
    return "ready"
