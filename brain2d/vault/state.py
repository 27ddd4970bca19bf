"""The small JSON files in which a feature remembers something."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from brain2d.vault import disk

T = TypeVar("T")

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def load(file: Path, shape: type[T]) -> T:
    """An empty `shape` if the file is missing or damaged. One that cannot be read raises OSError."""
    try:
        loaded: T = _adapter(shape).validate_json(disk.read(file) or b"")
    except ValidationError:
        return shape()
    return loaded
