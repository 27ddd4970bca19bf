"""A page's bytes as text, and back again without changing one of them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from brain2d.text import encoding_of
from brain2d.vault import disk

_MARKS = {b"\xef\xbb\xbf": "utf-8", b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}


@dataclass(frozen=True)
class Spelling:
    encoding: str = "utf-8"
    mark: bytes = b""  # of byte order

    @classmethod
    def of(cls, data: bytes) -> "Spelling":
        for mark, encoding in _MARKS.items():
            if data.startswith(mark):
                return cls(encoding, mark)
        guess = cls(encoding_of(data))
        try:
            # Some legacy encodings have two spellings of a character, and would swap them.
            return guess if guess.encode(guess.decode(data)) == data else cls()
        except UnicodeError:
            return cls()

    @property
    def _errors(self) -> str:
        return "surrogatepass" if self.encoding.startswith("utf-16") else "surrogateescape"

    def decode(self, data: bytes) -> str:
        return data.removeprefix(self.mark).decode(self.encoding, self._errors)

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding, self._errors)

    def fit(self, text: str) -> str:
        """New text for this page. What a legacy encoding cannot spell becomes a character reference."""
        return text.encode(self.encoding, "xmlcharrefreplace").decode(self.encoding)


def edit(file: Path, change: Callable[[str | None], str | None]) -> None:
    """Change a page's text, keeping its encoding. None stands for no file."""

    def changed(data: bytes | None) -> bytes | None:
        spelling = Spelling.of(data) if data else Spelling()
        text = change(None if data is None else spelling.decode(data))
        if text is None:
            return None
        try:
            return spelling.encode(text)
        except UnicodeEncodeError:
            return spelling.encode(spelling.fit(text))

    disk.edit(file, changed)
