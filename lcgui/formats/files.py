"""Where the app's own files are, and how any file is written without risking the old one."""

import errno
import os
import re
import shutil
import stat
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO

import platformdirs

from lcgui.base.errors import InputError

DRAFT = re.compile(r"\.[0-9a-f]{32}\.part")
HELD_ON_WINDOWS = (5, 32, 33)  # access denied, sharing violation, lock violation


def resource(*parts: str) -> Path:
    """A file under resources/, whether in a wheel or in a checkout."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "_resources"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)


def cache_folder() -> Path:
    """For what can be made again: downloads and decoded images."""
    return _user_folder("cache", platformdirs.user_cache_path("lcgui", appauthor=False))


def state_folder() -> Path:
    """For preferences and for unsaved work."""
    return _user_folder("state", platformdirs.user_data_path("lcgui", appauthor=False))


def _user_folder(name: str, standard: Path) -> Path:
    home = os.environ.get("LCGUI_HOME")
    return Path(home, name) if home else standard


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path` and swap at the end, so a failure leaves the old file whole."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    remove_abandoned_drafts(target.parent)
    try:
        # A swap needs no leave from the old file, so it would replace a locked one or a device.
        if target.exists() and not (target.is_file() and target.stat().st_mode & stat.S_IWUSR):
            raise PermissionError("it is read-only, or not an ordinary file")
        with draft.open("xb") as stream, _claimed(draft):
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            stream.close()  # Windows renames no open file
            _swap(draft, target)
    except OSError as error:
        kept = " The earlier file is unchanged." if os.path.isfile(target) else ""  # noqa: PTH113
        raise InputError(f"Cannot write {path}: {error.strerror or error}.{kept}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path | str]) -> None:
    """No output may replace an input or another output, under any name. Ask before long work."""
    targets: dict[object, Path] = {}
    for path in outputs:
        if not os.path.isdir(path.parent):  # noqa: PTH112
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        identity = _identity(path) or os.path.normcase(os.path.realpath(path))
        if identity in targets:
            raise InputError(f"Cannot write two results to {path}. Choose another name for one.")
        targets[identity] = path
    if any(isinstance(each, tuple) for each in targets):  # else there is nothing to replace
        for source in inputs:
            if target := targets.get(_identity(source)):
                name = "" if Path(source) == target else f" {source}"
                raise InputError(
                    f"Cannot write {target}: it would replace the input{name}. Choose another name."
                )


def _identity(path: Path | str) -> tuple[int, int | str] | None:
    """The same for all names of one file. Some drives give their files no number."""
    with suppress(OSError, ValueError):
        status = Path(path).stat()
        return status.st_dev, status.st_ino or os.path.normcase(os.path.realpath(path))
    return None


def remove_abandoned_drafts(folder: Path) -> None:
    """What `replacing` left there when its process was killed."""
    with suppress(OSError):
        for name in filter(DRAFT.fullmatch, os.listdir(folder)):  # noqa: PTH208
            with suppress(OSError), _claimed(folder / name) as is_ours:
                if is_ours:
                    (folder / name).unlink()


def fingerprint(path: Path) -> tuple[int, int, int] | None:
    """Differs once the file has been written again. None if there is no file."""
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None


@contextmanager
def _claimed(draft: Path) -> Iterator[bool]:
    """Whether nobody else is writing it. The system ends a claim with its process."""
    if sys.platform == "win32":  # which refuses to remove an open file
        yield True
    else:
        import fcntl

        handle, is_ours = os.open(draft, os.O_RDWR | os.O_NONBLOCK), False
        try:
            with suppress(OSError):  # some network drives have no locks
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                is_ours = True
            yield is_ours
        finally:
            os.close(handle)


def _swap(draft: Path, target: Path) -> None:
    if target.exists():
        shutil.copymode(target, draft)
    try:
        draft.replace(target)
    except OSError as error:
        # The draft shows that the folder may be written, so “Access is denied” means this.
        if getattr(error, "winerror", None) in HELD_ON_WINDOWS or error.errno == errno.EBUSY:
            raise OSError("another program has it open. Close it there, and try again") from error
        raise


def spreadsheet_text(text: str) -> str:
    """A CSV cell that spreadsheets show as text and do not run as a formula."""
    is_number = text[1:].replace(".", "", 1).isdecimal() and text[0] in "+-"
    runs = text.lstrip().startswith(("=", "+", "-", "@")) and not is_number
    return f"'{text}" if runs else text


def read_up_to(stream: IO[bytes], most: int) -> bytes:
    """Asking for `most` bytes sets that much memory aside, so only a pipe or a huge file does."""
    status = os.fstat(stream.fileno())
    return stream.read(-1 if stat.S_ISREG(status.st_mode) and status.st_size <= most else most)
