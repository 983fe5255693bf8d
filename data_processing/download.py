"""Fetches one env's human data. Its folder appears whole, in one rename, or not at all."""

import logging
import shutil
import tempfile
import time
import zipfile
import zlib
from pathlib import Path, PureWindowsPath

import pooch
import requests

from orebound.data_processing.dataset import ENV_NAME, Dataset
from orebound.errors import OreboundError

MAX_UNPACKED_BYTES = 64 << 30
MAX_FILES = 100_000
TIMEOUT_SECONDS = 60
RETRY_WAIT_SECONDS = 2.0  # times the number of attempts so far

log = logging.getLogger(__name__)


class _WorthRetrying(OreboundError):
    pass


def download(
    env: str, root: Path, url: str, checksum: str | None = None, attempts: int = 4
) -> Path:
    """Unpacks URL/ENV.zip as ROOT/ENV and returns that. `checksum` is 'md5:HEX' or the like."""
    if not ENV_NAME.fullmatch(env):
        raise OreboundError(f"{env!r} is not an env's name, such as MineRLObtainDiamond-v0")
    if not url.lower().startswith(("http://", "https://")):
        raise OreboundError(f"the URL must start with http:// or https://, not {url!r}")
    if checksum and checksum.lower().partition(":")[0] not in ("md5", "sha1", "sha256", "sha512"):
        raise OreboundError(f"a checksum looks like md5:HEX or sha256:HEX, not {checksum!r}")
    if attempts < 1:
        raise OreboundError(f"attempts must be at least 1, not {attempts}")
    target = root / env
    try:
        if target.exists() and any(target.iterdir()):
            log.warning("%s is already there; move it away to download it again", target)
            return target
        root.mkdir(parents=True, exist_ok=True)
        _retry(f"{url.rstrip('/')}/{env}.zip", target, checksum, attempts)
    except OSError as error:
        raise OreboundError(f"cannot write to {root}: {error.strerror}") from None
    return target


def _retry(url: str, target: Path, checksum: str | None, attempts: int) -> None:
    for attempt in range(1, attempts + 1):
        try:
            # Hidden, so that what a killed process leaves behind is never taken for data.
            with tempfile.TemporaryDirectory(prefix=".download-", dir=target.parent) as scratch:
                archive = Path(scratch, "archive.zip")
                _fetch(url, archive, checksum)
                _unpack(archive, Path(scratch, "unpacked"))
                _publish(Path(scratch, "unpacked"), target)
            return
        except _WorthRetrying as error:
            if attempt == attempts:
                raise OreboundError(f"{url} failed {attempts} time(s): {error}") from None
            log.warning("Attempt %d of %d failed: %s", attempt, attempts, error)
            time.sleep(RETRY_WAIT_SECONDS * attempt)


def _fetch(url: str, archive: Path, checksum: str | None) -> None:
    fetch = pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 20, timeout=TIMEOUT_SECONDS)
    try:
        fetch(url, archive, None)
    except requests.HTTPError as error:
        status = error.response.status_code  # type: ignore[union-attr]
        if status >= 500 or status in (requests.codes.timeout, requests.codes.too_many):
            raise _WorthRetrying(f"the server answered {status}") from None
        raise OreboundError(f"{url} answered {status}; check the env's name and the URL") from None
    except ValueError as error:
        raise OreboundError(f"cannot fetch {url}: {error}") from None
    except requests.RequestException as error:
        raise _WorthRetrying(f"the connection failed: {error}") from None
    if checksum:
        algorithm, _, expected = checksum.lower().partition(":")
        found = pooch.file_hash(str(archive), algorithm)
        if found != expected:
            raise _WorthRetrying(f"its checksum is {algorithm}:{found}, not {checksum}")


def _unpack(archive: Path, folder: Path) -> None:
    """Unpacking checks every file against its CRC-32. zipfile makes no links."""
    try:
        with zipfile.ZipFile(archive) as bundle:
            _check_members(bundle.infolist(), shutil.disk_usage(archive).free)
            bundle.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise _WorthRetrying(f"the archive is damaged or of the wrong size: {error}") from None


def _check_members(members: list[zipfile.ZipInfo], free_bytes: int) -> None:
    # A zip is read from its end. Cut short, it may pass for an .npz that it holds, also a zip.
    if not any(member.header_offset == 0 for member in members):
        raise zipfile.BadZipFile("its end is missing")
    size = sum(member.file_size for member in members)
    if size > MAX_UNPACKED_BYTES or len(members) > MAX_FILES:
        raise OreboundError(
            f"the archive exceeds {MAX_FILES} files or {MAX_UNPACKED_BYTES >> 30} GiB unpacked"
        )
    if size > free_bytes:
        raise OreboundError(f"unpacking needs {size >> 20} MiB; the disk has {free_bytes >> 20}")
    for member in members:
        path = PureWindowsPath(member.filename)  # which knows both kinds of slash, and drives
        if path.anchor or ".." in path.parts:
            raise OreboundError(f"the archive names a file outside itself: {member.filename!r}")


def _publish(unpacked: Path, target: Path) -> None:
    parents = {folder.parent for folder in Dataset(unpacked).folders if folder != unpacked}
    if len(parents) != 1:
        raise OreboundError(f"the archive holds {len(parents)} folders of MineRL runs, not one")
    if target.exists():
        target.rmdir()
    parents.pop().rename(target)
