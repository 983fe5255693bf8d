"""Reads the text files that people type."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from orebound.errors import OreboundError


def read_text(path: Path | str, max_bytes: int) -> str:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(max_bytes + 1)
        if len(content) > max_bytes:
            raise OreboundError(f"cannot read {path}: it is over {max_bytes:,} bytes long")
        wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # PowerShell's
        return content.decode("utf-16" if wide else "utf-8-sig")
    except OSError as error:
        raise OreboundError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise OreboundError(f"cannot read {path}: save it as UTF-8 text") from None


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped, each with its number."""
    for number, line in enumerate(text.splitlines(), 1):
        if stripped := line.strip():
            yield number, stripped
