from __future__ import annotations

import os
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ._errors import Unreachable
from ._http import LATE_PATIENCE, RETRY_PAUSE, Server


@dataclass(frozen=True)
class File:
    """A file that came with an answer. Its bytes stay on the server until they are read, which rides out a restart."""

    name: str
    #: A media type that the server told from the bytes.
    type: str
    size: int
    #: The content, for a text file of up to 8 KiB.
    text: str | None
    _server: Server = field(repr=False, compare=False)
    _route: str = field(repr=False)

    def chunks(self) -> Iterator[bytes]:
        """Streams the bytes."""
        given, give_up = 0, None
        while given < self.size:
            try:
                # After a break it starts again, and skips the bytes that it has already given.
                read = 0
                for chunk in self._server.stream(self._route, None):
                    if (read := read + len(chunk)) > given:
                        yield chunk[given - read :]
                        given, give_up = read, None
                if given < self.size:
                    raise Unreachable(f"{self.name} was cut short")
            except Unreachable:
                give_up = give_up or time.monotonic() + LATE_PATIENCE
                if time.monotonic() >= give_up:
                    raise
                time.sleep(RETRY_PAUSE)

    def read(self) -> bytes:
        """Returns all the bytes."""
        return b"".join(self.chunks())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Streams the bytes to a path. Only a whole file gets that path."""
        draft = Path(path).parent / f".askbridge-{uuid.uuid4().hex}"
        try:
            with draft.open("xb") as file:
                file.writelines(self.chunks())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
