"""Users' text files: the one place where bytes become text."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lcgui.base.errors import InputError
from lcgui.formats.files import read_up_to

# In order of preference. These files have too few words for a statistical guess: by its own
# ranking, the library takes a UTF-8 minus sign for three Windows letters.
ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
ENCODINGS += ["utf_32_le", "utf_32_be", "utf_16_le", "utf_16_be"]


def decode(data: bytes) -> tuple[str, str]:
    """The text and the name of its encoding."""
    from charset_normalizer import from_bytes  # not needed at the start

    readings = from_bytes(data, threshold=math.inf, cp_isolation=ENCODINGS)
    for reading in sorted(readings, key=lambda each: ENCODINGS.index(each.encoding)):
        text = str(reading)
        # Read with the wrong width or byte order, text has NULs or has hardly any ASCII.
        start, is_guess = text[:1000], reading.encoding.endswith(("_le", "_be"))
        fewest = len(start) / 4 if is_guess else min(1, len(start))
        if "\0" not in text and sum(map(str.isascii, start)) >= fewest:
            return text, reading.encoding
    raise InputError("It is not text. If it should be, save it as UTF-8.")


def read_text(path: Path, most_bytes: int) -> str:
    with path.open("rb") as stream:
        data = read_up_to(stream, most_bytes + 1)
    if len(data) > most_bytes:
        raise InputError(f"It is larger than the limit of {most_bytes / 1e6:g} MB.")
    return decode(data)[0]


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Whatever is wrong with the file becomes a message that names it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror or error}.") from error
    except InputError as error:
        raise InputError(f"Cannot open {path}. {error}") from error
    except (ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"Cannot open {path}. The file is damaged: {error}.") from error
