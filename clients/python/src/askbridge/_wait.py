from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class OpenWait:
    """A question that is waiting for its answer."""

    id: str
    question: str
    project: str
    #: The person whose key or machine asked. It is empty for a key that is nobody's.
    owner: str
    #: Those who have it too: a cover, or someone it was handed to.
    shared_with: tuple[str, ...]


def read_wait(wait: dict[str, Any]) -> OpenWait:
    return OpenWait(
        id=wait["id"],
        question=wait.get("question", ""),
        project=wait.get("project", ""),
        owner=wait.get("owner", ""),
        shared_with=tuple(wait.get("sharedWith", ())),
    )
