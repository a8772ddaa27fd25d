from __future__ import annotations

import json
import os
import stat
import urllib.parse
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Union

from ._errors import Error

#: A file to send: its path, or a name and its content.
Attachment = Union[str, "os.PathLike[str]", tuple[str, bytes]]

CHUNK_BYTES = 64 * 1024


class Body:
    """A request's fields as JSON, or with any files as a multipart form. It can be sent any number of times."""

    def __init__(self, fields: dict[str, Any], attachments: Sequence[Attachment] | None = None) -> None:
        if isinstance(attachments, (str, os.PathLike)):
            attachments = [attachments]
        self._json = json.dumps(fields, ensure_ascii=False).encode(errors="replace")
        self._files = [_Source(attachment) for attachment in attachments or ()]
        self._boundary = uuid.uuid4().hex
        self.type = f"multipart/form-data; boundary={self._boundary}" if self._files else "application/json"

    def data(self) -> bytes | Iterator[bytes]:
        return self._form() if self._files else self._json

    def _form(self) -> Iterator[bytes]:
        part = f"--{self._boundary}\r\nContent-Disposition: form-data; name="
        yield f'{part}"json"\r\n\r\n'.encode() + self._json + b"\r\n"
        for file in self._files:
            name = urllib.parse.quote(file.name, safe="", errors="replace")
            yield f"{part}\"attachments\"; filename*=UTF-8''{name}\r\n\r\n".encode()
            yield from file.chunks()
            yield b"\r\n"
        yield f"--{self._boundary}--\r\n".encode()


class _Source:
    """One file to send. Its size is fixed at once, so a log that is still growing is the same file in each attempt."""

    def __init__(self, attachment: Attachment) -> None:
        self._content: bytes | Path
        if isinstance(attachment, tuple):
            self.name, self._content = attachment
            if not self.name or isinstance(self._content, str):
                raise Error("an attachment must be a path, or a name and bytes")
            return
        if not isinstance(attachment, (str, os.PathLike)):
            raise Error("attachments must be a list, and each of them a path, or a name and bytes")
        self._content = Path(attachment).absolute()
        self.name = self._content.name
        try:
            info = self._content.stat()
        except OSError as error:
            raise Error(f"cannot attach {self._content}: {error.strerror}") from None
        if not stat.S_ISREG(info.st_mode):
            raise Error(f"cannot attach {self._content}: it is not a regular file")
        self._size = info.st_size

    def chunks(self) -> Iterator[bytes]:
        if not isinstance(self._content, Path):
            yield self._content
            return
        try:
            with self._content.open("rb") as file:
                while chunk := file.read(min(CHUNK_BYTES, self._size - file.tell())):
                    yield chunk
        except OSError as error:
            raise Error(f"cannot attach {self._content}: {error.strerror}") from None
