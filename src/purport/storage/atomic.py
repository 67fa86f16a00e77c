"""Files that appear whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO
from zlib import crc32

DRAFT_PREFIX = ".draft-"


def replacing(path: Path) -> AbstractContextManager[BinaryIO]:
    """As `swapping`, for a path that a user gave: a link is followed, and a pipe or device is written to."""
    if path.exists() and not path.is_file():
        return path.open("wb")
    return swapping(Path(os.path.realpath(path)))


@contextmanager
def swapping(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place and the permissions of `path`, durably, if the block ends well."""
    stem = f"{DRAFT_PREFIX}{crc32(os.fsencode(path.name)):08x}-"
    draft = path.with_name(stem + token_hex(8))
    try:
        for earlier in path.parent.glob(f"{stem}*"):  # left by a kill
            earlier.unlink(missing_ok=True)
        with draft.open("xb") as file:
            with suppress(OSError):  # the file is new, or the disk has no permissions
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        sync_folder(path.parent)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):  # the user knows of no draft
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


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
