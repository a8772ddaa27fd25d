from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict


class _Label(TypedDict):
    label: str


class Option(_Label, total=False):
    """One choice of a form's question."""

    description: str


class _Text(TypedDict):
    question: str


class FormQuestion(_Text, total=False):
    """One question of a form. With no options it asks for text."""

    header: str
    options: Sequence[str | Option]
    multiple: bool


@dataclass(frozen=True)
class FormAnswer:
    """The answer to one question of a form."""

    question: str
    #: The person's text unchanged, or else the chosen labels.
    answer: str
    selected: tuple[str, ...]
    #: The names of the files that came with this answer.
    attached: tuple[str, ...]
