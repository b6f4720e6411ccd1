"""The arena as an ASGI application: `uvicorn cardpit_arena.asgi:application`."""

import os
import warnings

from django.core.asgi import get_asgi_application

from cardpit_arena.middleware.proxies import Proxied, Spooling, Turnstile
from cardpit_arena.middleware.request_limits import BodyLimit

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardpit_arena.settings")

# Django reads a file whole before sending it over ASGI, and warns each time. Ours are bounded.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")

application = Proxied(BodyLimit(Turnstile(Spooling(get_asgi_application()))))
