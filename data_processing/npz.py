"""Reads the arrays of an .npz file from a stranger: within a size limit, and never by pickle."""

import io
import math
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from orebound.errors import OreboundError

MAX_BYTES = 1 << 30  # unpacked; an Obtain run takes 0.6 kB a tick
MAX_ARRAYS = 2000


def read_arrays(path: Path, rename: Callable[[str], str | None]) -> dict[str, np.ndarray]:
    """The arrays under their new names. One that `rename` gives no name is left unread."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if len(members) > MAX_ARRAYS or sum(each.file_size for each in members) > MAX_BYTES:
                raise ValueError(f"it exceeds {MAX_ARRAYS} arrays or {MAX_BYTES >> 20} MiB")
            names = {each: rename(each.filename.removesuffix(".npy")) for each in members}
            return {name: _read_array(archive, each) for each, name in names.items() if name}
    except Exception as error:  # zipfile, zlib and numpy's header parser each have several kinds
        raise OreboundError(f"{path.name} cannot be read: {error}") from None


def _read_array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> np.ndarray:
    # np.load would allocate whatever shape the header claims, before it sees the data.
    with archive.open(member) as file:
        content = file.read(member.file_size)
    header = io.BytesIO(content)
    first_version = npy.read_magic(header) == (1, 0)
    read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
    shape, fortran, dtype = read_header(header)
    if dtype.hasobject:
        raise ValueError(f"{member.filename} holds pickled objects, which are never loaded")
    if math.prod(shape) * dtype.itemsize != len(content) - header.tell():
        raise ValueError(f"{member.filename} is not of the size that its header gives")
    values = np.frombuffer(content, dtype, offset=header.tell())
    return values.reshape(shape, order="F" if fortran else "C")
