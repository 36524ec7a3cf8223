"""Write a run as MP4 or GIF, frame by frame."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from sandbox import SandboxError
from sandbox.util.files import replacing
from sandbox.util.processes import start_helper

from ..common import theme
from ..common.file_formats import ffmpeg
from ..session.frame import Frame
from ..view.offscreen import picture_of
from ..view.scene import WorldScene
from .world_picture import date_of

RATE = 25  # frames a second; a GIF counts in hundredths
CAPTION_HEIGHT = 28  # under the picture, for the step
_LARGEST = {".mp4": QSize(1280, 960), ".gif": QSize(640, 480)}
_ENCODING = {
    ".mp4": "-vcodec libx264 -pix_fmt yuv420p -crf 20 -preset veryfast -movflags +faststart",
    ".gif": "-filter_complex split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none",
}


class VideoWriter:
    """Pipes frames to ffmpeg. The first sets the size, and `close` waits for ffmpeg to end."""

    def __init__(self, path: Path, log: IO[bytes], largest: QSize | None = None) -> None:
        self._path, self._log, self._suffix = path, log, path.suffix.lower()
        self._encoder: subprocess.Popen[bytes] | None = None
        self._size = largest or _LARGEST[self._suffix]

    def add_frame(self, scene: WorldScene, frame: Frame, area: QRectF | None = None) -> None:
        picture = picture_of(scene, self._size, area)
        if self._encoder is None:
            even = QSize(picture.width() // 2 * 2, picture.height() // 2 * 2)  # as H.264 needs
            self._size = even.expandedTo(QSize(320, 2))
            self._encoder = self._start()
        image = self._captioned(picture, date_of(scene, frame), scene.backgroundBrush().color())
        assert self._encoder.stdin
        try:
            self._encoder.stdin.write(image.constBits())
        except OSError:
            self.close()
            raise

    def close(self, keep: bool = True) -> None:
        if self._encoder and self._encoder.stdin:
            if not keep:
                self._encoder.kill()
            with suppress(OSError):
                self._encoder.stdin.close()
            if self._encoder.wait() and keep:
                self._log.seek(0)
                cause = " ".join(self._log.read(300).decode(errors="replace").split())
                raise SandboxError(f"ffmpeg could not write the video: {cause}")

    def _start(self) -> subprocess.Popen[bytes]:
        size = f"{self._size.width()}x{self._size.height() + CAPTION_HEIGHT}"
        reading = f"-v error -y -f rawvideo -pix_fmt rgba -s {size} -r {RATE} -i -"
        command = [ffmpeg(), *reading.split(), *_ENCODING[self._suffix].split(), str(self._path)]
        return start_helper(command, stdout=self._log, stderr=self._log)

    def _captioned(self, picture: QImage, caption: str, background: QColor) -> QImage:
        image = QImage(self._size + QSize(0, CAPTION_HEIGHT), QImage.Format.Format_RGBX8888)
        image.fill(background)
        strip = QRect(0, self._size.height(), image.width(), CAPTION_HEIGHT)
        spare = self._size - picture.size()
        with QPainter(image) as painter:
            painter.drawImage(QPoint(spare.width() // 2, spare.height() // 2), picture)
            painter.fillRect(strip, QColor(theme.current().window))
            painter.setPen(QColor(theme.current().text))
            painter.setFont(theme.font(14))
            painter.drawText(strip.adjusted(10, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, caption)
        return image


@contextmanager
def writing_video(path: Path, largest: QSize | None = None) -> Iterator[VideoWriter]:
    """Write a video that replaces `path` only once it is complete."""
    with replacing(path) as draft, TemporaryFile() as log:
        video_writer = VideoWriter(draft, log, largest)
        try:
            yield video_writer
        except BaseException:
            video_writer.close(keep=False)
            raise
        video_writer.close()
