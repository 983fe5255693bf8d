"""Our own textures, painted from noise around the game's mean colours.

An image is floats [row, column, channel] with the bottom row first. Its channels are RGB from 0 to
255, then how far the biome tints the texel. In a plant, black is clear.
"""

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.float64]
SIZE = 16
CRACK_STAGES = 10
ROW, COLUMN = np.indices((SIZE, SIZE))
RING = np.maximum(abs(ROW - 7.5), abs(COLUMN - 7.5)).astype(int)  # 0 in the middle, 7 at the edge


def rgb(colour: int) -> Image:
    return np.array([colour >> 16, colour >> 8 & 255, colour & 255], float)


def overlay(image: Image, other: Image, where: np.ndarray) -> Image:
    return np.where(where[..., None], other, image)


def flat(colour: int, shade: np.ndarray | float = 1.0, tinted: bool = False) -> Image:
    image = np.full((SIZE, SIZE, 4), float(tinted))
    image[..., :3] = rgb(colour) * np.asarray(shade)[..., None]
    return image


class Painter:
    """Each seed paints another set of textures in the same style."""

    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)

    def noise(self, tall: int = 1, wide: int = 1) -> Image:
        """Of mean 0 and deviation 1, in patches of about this size. It tiles."""
        white = self._random.standard_normal((SIZE, SIZE))
        tall_patches = np.sum([white[ROW[:, 0] - step] for step in range(tall)], axis=0)
        patches = np.sum([tall_patches[:, COLUMN[0] - step] for step in range(wide)], axis=0)
        return (patches - patches.mean()) / patches.std()

    def even_noise(self, size: int) -> Image:
        """Without larger blotches, so that from afar it looks plain."""
        noise = self.noise(size, size)
        shifts = [(rows, columns) for rows in (-2, 0, 2) for columns in (-2, 0, 2)]
        noise -= np.mean([np.roll(noise, shift, (0, 1)) for shift in shifts], axis=0)
        blotches = noise.reshape(4, 4, 4, 4).mean(axis=(1, 3))
        noise -= 0.7 * blotches.repeat(4, 0).repeat(4, 1)
        return noise / noise.std()

    def spots(self, share: float, tall: int = 1, wide: int = 1) -> NDArray[np.bool_]:
        noise = self.noise(tall, wide)
        return noise >= np.sort(noise, axis=None)[-round(share * noise.size)]

    def grain(
        self, colour: int, contrast: float, tall: int = 1, wide: int = 1, tinted: bool = False
    ) -> Image:
        return flat(colour, 1 + contrast * self.noise(tall, wide).clip(-1.8, 1.8), tinted)

    def cobbles(self, colour: int) -> Image:
        joints = abs(self.noise(4, 4)) < 0.35
        shade = np.where(joints, 0.7, 1.12) + 0.11 * self.noise(2, 2)
        return flat(colour, shade / shade.mean())

    def ore(self, stone: Image, colour: int, share: float) -> Image:
        inside = np.where(RING < 7, self.noise(1, 3), -9)
        flecks = inside >= np.quantile(inside, 1 - share)
        return overlay(stone, self.grain(colour, 0.12), flecks)

    def bark(self, colour: int) -> Image:
        furrows = self.noise(5, 1) + 0.9 * (COLUMN % 2) < -0.15
        shade = np.where(furrows, 0.6, 1.12) + 0.15 * self.noise(3, 1).clip(-1.2, 2.5)
        return flat(colour, shade / shade.mean())

    def log_end(self, wood: int, bark: Image) -> Image:
        rings = flat(wood, 1.04 - 0.12 * (RING % 2 == 0) + 0.025 * self.noise())
        return overlay(rings, bark, RING == 7)

    def boards(self, colour: int) -> Image:
        shade = np.where(ROW % 4 == 0, 0.7, 1.1) + 0.07 * self.noise(1, 4)
        return flat(colour, shade / shade.mean())

    def leaves(self, colour: int, tinted: bool = False) -> Image:
        """MineRL draws leaves opaque, which turns their gaps black."""
        height = self.even_noise(2)
        gaps = height < np.quantile(height, 0.4)
        shade = 0.85 + 0.2 * height + 0.12 * self.noise()
        return overlay(flat(colour, shade / shade[~gaps].mean(), tinted), flat(0), gaps)

    def turf(self, dirt: Image, grass: Image) -> Image:
        return overlay(dirt, grass, ROW + 0.8 * self.noise()[0] >= 12.6)

    def blades(self, colour: int, height: float, tinted: bool = True) -> Image:
        tips = height * (1 + 0.3 * self.noise()[0]) * (1 - ((COLUMN - 7.5) / 11) ** 2)
        stands = (tips > ROW) & (self.noise(4, 1) > -1 + 1.2 * ROW / height)
        return overlay(flat(0), self.grain(colour, 0.16, 3, 1, tinted), stands)

    def flower(self, colour: int, height: int, stalk: int = 0x2F7A12) -> Image:
        stem = overlay(flat(0), flat(stalk), (abs(COLUMN - 7.5) < 1) & (height > ROW))
        return overlay(stem, self.grain(colour, 0.12), np.hypot(ROW - height, COLUMN - 7.5) < 2.4)

    def cracks(self) -> list[Image]:
        """Grey multiplies a face by its value over 128. Cracks grow outwards from the middle."""
        born = np.full((SIZE, SIZE), np.inf)
        for branch in range(13):
            heading, start = 2.4 * branch, 0 if branch < 3 else 2 + branch // 4
            place = 7.5 + start * np.array([np.sin(heading), np.cos(heading)])
            for step in range(8):
                row, column = place.round().astype(int).clip(0, SIZE - 1)
                born[row, column] = min(born[row, column], 0.8 * step + 1.1 * start - 0.9)
                bearing = heading + self._random.normal(0, 0.7)
                place += np.sin(bearing), np.cos(bearing)
        stages = [born <= stage for stage in range(CRACK_STAGES)]
        lips = [overlay(flat(0x808080), flat(0x9B9B9B), np.roll(each, -1, 0)) for each in stages]
        return [overlay(lip, flat(0x3D3D3D), stage) for lip, stage in zip(lips, stages)]


def _clouds(size: int = 128, cover: float = 0.28) -> NDArray[np.uint8]:
    noise = np.random.default_rng(0).standard_normal((size, size))
    for axis in (0, 1, 0, 1):
        noise = noise + np.roll(noise, 1, axis) + np.roll(noise, -1, axis)
    return (noise > np.quantile(noise, 1 - cover)).astype(np.uint8)


CLOUDS = _clouds()
