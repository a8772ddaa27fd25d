from __future__ import annotations

import contextlib
import http.client
import ipaddress
import json
import ssl
import threading
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from typing import Any

from ._errors import Error, Refused, Unreachable
from ._upload import CHUNK_BYTES, Body

REPLY_PATIENCE = 30.0
RETRY_PAUSE = 0.25
# How long past its deadline a wait's server is still looked for. It may hold an answer that came in time.
LATE_PATIENCE = 60.0
# The server's store is down, the caller is past its rate, or a proxy has answered for the server.
TEMPORARY = (429, 502, 503, 504)


class _EveryStatus(urllib.request.HTTPErrorProcessor):
    """Hands back each reply as it is. Following a redirect would take the key elsewhere."""

    def http_response(self, request: Any, response: Any) -> Any:
        return response

    https_response = http_response


class _EarlyReplies(urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
    """Reads the reply even if sending fails. A server that refuses an upload hangs up before the end of it."""

    def do_open(self, http_class: Any, req: Any, **options: Any) -> http.client.HTTPResponse:
        class Connection(http_class):  # type: ignore[misc]
            def request(self, *args: Any, **kwargs: Any) -> None:
                self.connect()
                with contextlib.suppress(ConnectionError, ssl.SSLEOFError):
                    super().request(*args, **kwargs)

        return super().do_open(Connection, req, **options)


class Server:
    """Requests to one server. No error quotes the key."""

    def __init__(self, url: str, key: str) -> None:
        parts = urllib.parse.urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise Error("the server's address must look like http://127.0.0.1:3737; check base_url or ASKBRIDGE_URL")
        if not key.isprintable():
            raise Error("the key has a control character in it; check api_key or ASKBRIDGE_API_KEY")
        self._url, self._host, self._key = url, parts.netloc, key
        proxies = urllib.request.ProxyHandler({} if _is_loopback(parts.hostname) else None)
        self._opener = urllib.request.build_opener(proxies, _EveryStatus, _EarlyReplies)

    def request(self, path: str, body: Body | None, timeout: float = REPLY_PATIENCE) -> dict[str, Any]:
        """Makes one request, a POST if it has a body. Unreachable means that a repeat may succeed."""
        if reply := _json_object(b"".join(self.stream(path, body, timeout))):
            return reply
        raise Error(f"the reply from {self._host} is not askbridge's JSON; check the address")

    def stream(self, path: str, body: Body | None, timeout: float = REPLY_PATIENCE) -> Iterator[bytes]:
        """Makes one request, and streams its reply."""
        request = urllib.request.Request(self._url + path)
        if body:
            request.data = body.data()
            request.add_header("Content-Type", body.type)
        if self._key:
            # Headers go out as Latin-1, and the server compares UTF-8.
            request.add_header("Authorization", "Bearer " + self._key.encode().decode("latin-1"))
        try:
            with self._opener.open(request, timeout=timeout) as response:
                if response.status >= 300:
                    raise _refusal(response.status, _json_object(response.read()))
                while chunk := response.read(CHUNK_BYTES):
                    yield chunk
                if response.length:  # A read with a size does not report a reply that was cut short.
                    raise ConnectionError("the reply was cut short")
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise Unreachable(
                f"cannot reach askbridge at {self._host} ({cause}); is `askbridge serve` running?"
            ) from None

    def insist(
        self,
        path: str,
        body: Body | None,
        patience: float,
        timeout: float = REPLY_PATIENCE,
        stop: threading.Event | None = None,
    ) -> dict[str, Any]:
        """Repeats a request until the server has been away for `patience` seconds, or `stop` is set."""
        stop, give_up = stop or threading.Event(), None
        while True:
            try:
                return self.request(path, body, timeout)
            except Unreachable:
                give_up = give_up or time.monotonic() + patience
                if time.monotonic() >= give_up or stop.wait(RETRY_PAUSE):
                    raise


def _refusal(status: int, reply: dict[str, Any]) -> Error:
    text = str(reply.get("error") or f"HTTP {status}")
    return Unreachable(text) if status in TEMPORARY else Refused(text, status, str(reply.get("message", "")))


def _json_object(data: bytes) -> dict[str, Any]:
    try:
        value = json.loads(data)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
