from __future__ import annotations

import base64
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any

from ._errors import Canceled, Error, Expired, Interrupted
from ._file import File
from ._form import FormAnswer
from ._http import Server


@dataclass(frozen=True)
class Image:
    """A picture that came with an answer."""

    name: str
    mime_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Answer:
    """What a person said."""

    wait_id: str
    #: The person's text unchanged, or the chosen labels, or "yes" or "no". For a form, all of its answers.
    text: str
    selected: tuple[str, ...]
    #: What was typed beside a yes or a no.
    note: str
    #: Set only for a yes-or-no question. Anything but yes is False.
    approved: bool | None
    by: str
    via: str
    images: tuple[Image, ...]
    #: All that they sent besides images.
    files: tuple[File, ...] = ()
    #: A form's answers, in the order of its questions.
    answers: tuple[FormAnswer, ...] = ()
    #: When the server stored it, in UTC.
    answered_at: datetime = field(default_factory=lambda: datetime.now(timezone.utc))

    def __bool__(self) -> bool:
        """A no is false, so that `if client.ask(..., yes_no=True)` does what it seems to."""
        return self.approved is not False

    def __str__(self) -> str:
        """The whole answer: the choice, then anything typed."""
        chosen = ", ".join(self.selected) if self.approved is None else ""
        return "\n\n".join(part for part in (chosen if chosen != self.text else "", self.text, self.note) if part)


def read_answer(server: Server, result: dict[str, Any]) -> Answer:
    """Returns the answer in a closed wait's result, or raises how it ended without one."""
    status = result.get("status")
    if status == "expired":
        raise Expired("nobody answered before the deadline")
    if status == "canceled":
        raise Canceled("the wait was canceled")
    if status == "interrupted":
        raise Interrupted("the wait was interrupted; ask again")
    if status != "answered":
        raise Error(f"the server gave the unknown status {status!r}; check the address, or update this client")
    files = f"/api/waits/{result['waitId']}/files/"
    return Answer(
        wait_id=result["waitId"],
        text=result["answer"],
        selected=tuple(result["selected"]),
        note=result.get("note", ""),
        approved=result.get("approved"),
        by=result["by"],
        via=result["via"],
        images=tuple(
            Image(image.get("name", ""), image["mimeType"], base64.b64decode(image.get("data", "")))
            for image in result["images"]
        ),
        files=tuple(
            File(file["name"], file["type"], file["size"], file.get("text"), server, files + file["id"])
            for file in result.get("files", ())
        ),
        answers=tuple(
            FormAnswer(item["question"], item["answer"], tuple(item["selected"]), tuple(item.get("attached", ())))
            for item in result.get("answers", ())
        ),
        answered_at=datetime.fromtimestamp(result.get("answeredAt", 0) / 1000, timezone.utc),
    )
