from __future__ import annotations

import asyncio
import os
import urllib.parse
from collections.abc import Sequence
from typing import Any

from ._answer import Answer
from ._call import Call, in_thread
from ._form import FormQuestion
from ._http import Server
from ._upload import Attachment, Body
from ._wait import OpenWait, read_wait


class Client:
    """Asks people through one server. Any number of threads and tasks may share it.

    Args:
        base_url: Defaults to ASKBRIDGE_URL, TURN_MCP_URL, then http://127.0.0.1:3737.
        api_key: Defaults to ASKBRIDGE_AGENT_KEY, ASKBRIDGE_API_KEY, then TURN_MCP_API_KEY.
        default_timeout_seconds: The time-out of `wait`. `ask` leaves its own to the server.
        connect_seconds: How long to look for the server before a question is stored.
    """

    def __init__(
        self,
        base_url: str | None = None,
        api_key: str | None = None,
        default_timeout_seconds: int = 600,
        *,
        connect_seconds: float = 10,
    ) -> None:
        base_url = base_url or _env("ASKBRIDGE_URL", "TURN_MCP_URL") or "http://127.0.0.1:3737"
        self.base_url = base_url.strip().rstrip("/")
        self.api_key = (api_key or _env("ASKBRIDGE_AGENT_KEY", "ASKBRIDGE_API_KEY", "TURN_MCP_API_KEY")).strip()
        self.default_timeout_seconds = default_timeout_seconds
        self.connect_seconds = connect_seconds

    def ask(
        self,
        question: str = "",
        *,
        context: str | None = None,
        options: Sequence[str] | None = None,
        multiple: bool = False,
        recommended: Sequence[str] | None = None,
        yes_no: bool = False,
        questions: Sequence[FormQuestion] | None = None,
        attachments: Sequence[Attachment] | None = None,
        header: str | None = None,
        placeholder: str | None = None,
        project: str | None = None,
        agent_name: str | None = None,
        session_id: str | None = None,
        key: str | None = None,
        timeout_seconds: int | None = None,
    ) -> Answer:
        """Asks a person, and blocks until they answer. Ctrl-C withdraws the question.

        Args:
            context: Markdown with all that they need to decide.
            recommended: Options to mark. They are never chosen for the person.
            yes_no: Asks for approval, instead of options. Go ahead only if `approved` is true.
            questions: Makes a form of up to ten questions. `question` is then its title.
            attachments: Up to 10 files of 50 MiB, each a path, or a name and bytes.
            key: Names this one decision, so that a program that crashes and asks again finds the same wait.
            timeout_seconds: 0 is never, and None is the server's default.

        Raises:
            Expired, Canceled, Interrupted: The wait closed with no answer.
            Refused, Unreachable: See each.
        """
        call = self._call(
            question=question,
            context=context,
            options=options,
            multiple=multiple,
            recommended=[recommended] if isinstance(recommended, str) else recommended,
            yesNo=yes_no,
            questions=questions,
            attachments=attachments,
            header=header,
            placeholder=placeholder,
            project=project,
            agentName=agent_name,
            sessionId=session_id,
            key=key,
            timeoutSeconds=timeout_seconds,
        )
        return call.run()

    async def async_ask(
        self,
        question: str = "",
        *,
        context: str | None = None,
        options: Sequence[str] | None = None,
        multiple: bool = False,
        recommended: Sequence[str] | None = None,
        yes_no: bool = False,
        questions: Sequence[FormQuestion] | None = None,
        attachments: Sequence[Attachment] | None = None,
        header: str | None = None,
        placeholder: str | None = None,
        project: str | None = None,
        agent_name: str | None = None,
        session_id: str | None = None,
        key: str | None = None,
        timeout_seconds: int | None = None,
    ) -> Answer:
        """`ask` for asyncio. Canceling it withdraws the question."""
        call = self._call(
            question=question,
            context=context,
            options=options,
            multiple=multiple,
            recommended=[recommended] if isinstance(recommended, str) else recommended,
            yesNo=yes_no,
            questions=questions,
            attachments=attachments,
            header=header,
            placeholder=placeholder,
            project=project,
            agentName=agent_name,
            sessionId=session_id,
            key=key,
            timeoutSeconds=timeout_seconds,
        )
        return await call.run_async()

    def wait(
        self,
        context: str,
        question: str | None = None,
        options: Sequence[str] | None = None,
        agent_name: str | None = None,
        session_id: str | None = None,
        timeout_seconds: int | None = None,
    ) -> str:
        """Asks as turn-mcp-web's client does, and returns the reply, trimmed. It raises as `ask` does."""
        call = self._turn_call(context, question, options, agent_name, session_id, timeout_seconds)
        return str(call.run()).strip()

    async def async_wait(
        self,
        context: str,
        question: str | None = None,
        options: Sequence[str] | None = None,
        agent_name: str | None = None,
        session_id: str | None = None,
        timeout_seconds: int | None = None,
    ) -> str:
        """`wait` for asyncio. Canceling it withdraws the question."""
        call = self._turn_call(context, question, options, agent_name, session_id, timeout_seconds)
        return str(await call.run_async()).strip()

    def notify(
        self,
        message: str,
        *,
        title: str | None = None,
        project: str | None = None,
        agent_name: str | None = None,
        attachments: Sequence[Attachment] | None = None,
    ) -> str:
        """Tells people something without waiting for them, and returns the notification's id."""
        body = Body(_given(message=message, title=title, project=project, agentName=agent_name), attachments)
        return str(self._server().insist("/api/notifications", body, self.connect_seconds)["id"])

    async def async_notify(
        self,
        message: str,
        *,
        title: str | None = None,
        project: str | None = None,
        agent_name: str | None = None,
        attachments: Sequence[Attachment] | None = None,
    ) -> str:
        """`notify` for asyncio."""
        sending = in_thread(
            lambda: self.notify(message, title=title, project=project, agent_name=agent_name, attachments=attachments)
        )
        return await asyncio.wrap_future(sending)

    def waits(self) -> list[OpenWait]:
        """Lists the open waits that the key may see, oldest first. For an agent's key, those are its own."""
        return [read_wait(wait) for wait in self._server().insist("/api/waits", None, self.connect_seconds)["waits"]]

    def hand_over(self, wait_id: str, to: str) -> None:
        """Gives an open wait to a colleague too. The first answer wins."""
        path = f"/api/waits/{urllib.parse.quote(wait_id, safe='')}/hand-over"
        self._server().insist(path, Body({"to": to}), self.connect_seconds)

    def _turn_call(
        self,
        context: str,
        question: str | None,
        options: Sequence[str] | None,
        agent_name: str | None,
        session_id: str | None,
        timeout_seconds: int | None,
    ) -> Call:
        if options and not isinstance(options, str):
            options = list(dict.fromkeys(option.strip() for option in options))
        return self._call(
            context=context.strip(),
            question=question and question.strip(),
            options=options,
            agentName=agent_name and " ".join(agent_name.split()),
            sessionId=session_id,
            timeoutSeconds=self.default_timeout_seconds if timeout_seconds is None else timeout_seconds,
        )

    def _call(self, attachments: Sequence[Attachment] | None = None, **fields: Any) -> Call:
        return Call(self._server(), _given(**fields), attachments, self.connect_seconds)

    def _server(self) -> Server:
        return Server(self.base_url, self.api_key)


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "")}


def _env(*names: str) -> str:
    return next((os.environ[name] for name in names if os.environ.get(name)), "")
