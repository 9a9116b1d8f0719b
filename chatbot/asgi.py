import os
import warnings

from django.core.asgi import get_asgi_application
from django.core.signals import request_finished
from django.db import connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chatbot.settings")
# This sets Django up, which the imports below need.
pages = get_asgi_application()

from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402

from chatbot.hosting.backlog import BoundedBacklog  # noqa: E402
from chatbot.routing import socket_patterns  # noqa: E402
from chatbot.security import PlainContentType, SameOriginOnly  # noqa: E402

# WhiteNoise reads files synchronously, and Django then buffers them: right for files this small.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")

if connection.vendor == "sqlite":
    # Its connections last, but a page's thread ends with the page.
    request_finished.connect(lambda **event: connection.close(), weak=False)

sockets = SameOriginOnly(AuthMiddlewareStack(BoundedBacklog(URLRouter(socket_patterns))))
application = ProtocolTypeRouter({"http": PlainContentType(pages), "websocket": sockets})
