"""A run's video. PyAV is imported late, as most readers of a run never need it."""

import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from orebound.errors import OreboundError
from orebound.game.constants import TICKS_PER_SECOND

MAX_PIXELS = 4096 * 4096


def read_frames(
    path: Path, count: int | None = None, total: int | None = None
) -> Iterator[NDArray[np.uint8]]:
    """The last `count` RGB frames, or all, of a video said to hold `total`.

    MineRL's videos start a little before their episode does.
    """
    from av.video.reformatter import VideoReformatter

    if total is None:
        total = sum(1 for _ in _decode(path))
    count = total if count is None else count
    if total < count:
        raise OreboundError(f"{path.name} has {total} frames for {count} observations")
    converter = VideoReformatter()
    for frame in islice(_decode(path), total - count, total):
        yield cast(NDArray[np.uint8], converter.reformat(frame, format="rgb24").to_ndarray())
        count -= 1
    if count:
        raise OreboundError(f"{path.name} ends short of its {total} frames")


def _decode(path: Path) -> Iterator[Any]:
    import av

    try:
        # With the format fixed, a file cannot pose as a playlist and have other addresses opened.
        with av.open(str(path.absolute()), format="mp4") as video:
            if not video.streams.video or video.streams.video[0].codec_context is None:
                raise OreboundError(f"{path.name} holds no video")
            stream = video.streams.video[0]
            stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
            stream.codec_context.thread_count = 1  # threads only slow down frames this small
            yield from video.decode(stream)
    except av.FFmpegError as error:
        raise OreboundError(f"{path.name} cannot be decoded: {error.strerror}") from None
    except UnicodeDecodeError:  # from PyAV before 19
        raise OreboundError(f"{path.name} cannot be decoded: its tags are not UTF-8") from None


class VideoWriter:
    """H.264 in MP4, as MineRL's videos are, with settings that favour speed. Kept in memory."""

    def __init__(self, height: int, width: int) -> None:
        import av

        if height % 2 or width % 2:
            raise OreboundError(f"H.264 needs an even height and width, not {height}x{width}")
        self._to_frame = av.VideoFrame.from_numpy_buffer
        self._content = io.BytesIO()
        self._file = av.open(self._content, "w", format="mp4")
        options = {"preset": "ultrafast", "qp": "20", "threads": "1"}
        self._stream = self._file.add_stream("h264", TICKS_PER_SECOND, options)
        codec = self._stream.codec_context
        codec.height, codec.width, codec.pix_fmt = height, width, "yuv420p"

    def add(self, frame: NDArray[np.uint8]) -> None:
        self._file.mux(self._stream.encode(self._to_frame(frame, "rgb24")))

    def finish(self) -> bytes:
        self._file.mux(self._stream.encode())
        self._file.close()
        return self._content.getvalue()
