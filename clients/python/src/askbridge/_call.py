from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import math
import threading
import time
import urllib.parse
import uuid
from collections.abc import Sequence
from typing import Any, Callable, TypeVar

from ._answer import Answer, read_answer
from ._errors import Canceled, Error, Refused
from ._http import LATE_PATIENCE, REPLY_PATIENCE, RETRY_PAUSE, Server
from ._upload import Attachment, Body

T = TypeVar("T")

# Under the idle time-out of common proxies.
POLL_SECONDS = 50
# Short, since whoever cancels is waiting.
WITHDRAW_PATIENCE = 5.0


class Call:
    """One question, from storing it to its answer.

    Each request is safe to repeat: the key keeps a second try from making a second
    wait, and an answer can be read by id any number of times.
    """

    def __init__(
        self, server: Server, question: dict[str, Any], attachments: Sequence[Attachment] | None, patience: float
    ) -> None:
        self._server, self._patience = server, patience
        self._id = uuid.uuid4().hex
        self._question = {"key": self._id, "sessionId": f"py-{self._id[:12]}", **question, "call": self._id}
        self._body = Body(self._question, attachments)
        self._wait_id: str | None = None
        self._storing = threading.Lock()
        self._withdrawn = threading.Event()

    def run(self) -> Answer:
        try:
            # Ctrl-C lands in this thread, and so cannot fall between storing the wait and learning its id.
            outcome = in_thread(self._ask)
            while not outcome.done():
                concurrent.futures.wait([outcome], timeout=1)  # Windows holds back Ctrl-C during a wait.
        except BaseException:
            self._withdraw()
            raise
        return outcome.result()

    async def run_async(self) -> Answer:
        try:
            return await asyncio.wrap_future(in_thread(self._ask))
        except asyncio.CancelledError:
            await asyncio.wrap_future(in_thread(self._withdraw))
            raise

    def _ask(self) -> Answer:
        try:
            return read_answer(self._server, self._collect(self._store()))
        except Error as error:
            error.wait_id = self._wait_id
            raise

    def _store(self) -> float:
        """Stores the wait, and returns its deadline."""
        with self._storing:
            if self._withdrawn.is_set():
                raise Canceled("the question was withdrawn")
            wait = self._server.insist("/api/waits", self._body, self._patience, stop=self._withdrawn).get("wait")
            if not wait:
                raise Error("the server's reply has no wait in it; check the address")
            self._wait_id = wait["id"]
        return float(wait["expiresAt"]) / 1000 or math.inf

    def _collect(self, deadline: float) -> dict[str, Any]:
        query = {"wait": POLL_SECONDS, "sessionId": self._question["sessionId"], "call": self._id, "continued": "true"}
        path = f"/api/waits/{self._wait_id}/result?{urllib.parse.urlencode(query)}"
        while True:
            patience = max(deadline - time.time(), 0) + LATE_PATIENCE
            result = self._server.insist(path, None, patience, POLL_SECONDS + REPLY_PATIENCE, self._withdrawn)
            if result.get("status") != "pending":
                return result
            # A server that is stopping replies at once, and the pause keeps that from spinning.
            if self._withdrawn.wait(RETRY_PAUSE):
                raise Canceled("the question was withdrawn")

    def _withdraw(self) -> None:
        """Closes the wait, so that nobody answers a question that nothing is waiting on."""
        self._withdrawn.set()
        with self._storing, contextlib.suppress(Error):
            if self._wait_id is None:
                return
            path = f"/api/waits/{self._wait_id}"
            try:
                self._server.insist(f"{path}/cancel", Body({}), WITHDRAW_PATIENCE, WITHDRAW_PATIENCE)
            except Refused:
                # An answer came first. Uncollected, it goes to whoever asks next with the same key.
                self._server.request(f"{path}/abandon", Body({"call": self._id}), WITHDRAW_PATIENCE)


def in_thread(work: Callable[[], T]) -> concurrent.futures.Future[T]:
    """Runs work in a thread of its own. In a pool, a few open questions would hold up all the others."""
    future: concurrent.futures.Future[T] = concurrent.futures.Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="askbridge", daemon=True).start()
    return future
