"""Files that appear whole or not at all."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

DRAFTS = f".draft-{'[0-9a-f]' * 8}-{'[0-9a-f]' * 16}"


def replacing(path: Path) -> AbstractContextManager[BinaryIO]:
    """As `swapping`, for a path that a user gave: a link is followed, and a pipe or device is written to."""
    if path.exists() and not path.is_file():
        return path.open("wb")
    return swapping(Path(os.path.realpath(path)))


@contextmanager
def swapping(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place and the permissions of `path`, durably, if the block ends well.

    Of several writers at once, each succeeds, and the last to finish wins.
    """
    try:
        for earlier in path.parent.glob(DRAFTS):
            with suppress(OSError):  # it is being written, or is another user's
                _remove_if_abandoned(earlier)
        with _new_draft(path.parent) as draft:
            with draft.open("wb") as file:
                with suppress(OSError):  # the file is new, or the disk has no permissions
                    shutil.copymode(path, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        sync_folder(path.parent)
    except OSError as error:
        if error.errno and (error.filename is None or Path(str(error.filename)).match(DRAFTS)):
            error.filename = str(path)  # the user knows of no draft
        raise


@contextmanager
def _new_draft(folder: Path) -> Iterator[Path]:
    """Yield an empty file that no other writer will take for one left by a kill."""
    while True:
        draft = folder / f".draft-{token_hex(4)}-{token_hex(8)}"
        try:
            with _claimed(draft):
                if draft.exists():  # or else it was swept away just before the claim
                    yield draft
                    return
        finally:
            draft.unlink(missing_ok=True)


if sys.platform == "win32":

    @contextmanager
    def _claimed(draft: Path) -> Iterator[None]:
        draft.touch(exist_ok=False)
        yield  # an open file cannot be removed

    def _remove_if_abandoned(draft: Path) -> None:
        if time.time() - draft.stat().st_mtime > 60:  # a younger one may be closed and about to be renamed
            draft.unlink()

else:
    import fcntl

    @contextmanager
    def _claimed(draft: Path) -> Iterator[None]:
        with draft.open("xb") as file:
            with suppress(OSError):  # the disk has no locks, and then no draft counts as abandoned
                fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def _remove_if_abandoned(draft: Path) -> None:
        with draft.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            draft.unlink()


def sync_folder(folder: Path) -> None:
    """Make the folder's list of names survive a power cut, where the system allows it."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno != errno.EINVAL:  # as network and virtual machine shares answer
                raise
        finally:
            os.close(descriptor)
