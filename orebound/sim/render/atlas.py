"""Every texture in one array, with biome tints and mipmaps worked out beforehand."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from orebound.game.biomes import BIOMES
from orebound.game.things import PLANT, SHAPE, THINGS
from orebound.sim.render.looks import paint_things
from orebound.sim.render.textures import CRACK_STAGES, SIZE, Image, Painter, rgb
from orebound.sim.world.cells import BLOCK_OF

Texels = NDArray[np.int32]  # packed RGB by [variant, texture, level, row, column]

VARIANTS = 4  # random looks choose among them; the first is the usual one
SIDES = 3
SIDE, TOP, BOTTOM = range(SIDES)
# The game blends two mipmaps. Here a blend is a level of its own, so that one look-up does.
LEVELS_PER_HALVING = 2
LEVELS = 4 * LEVELS_PER_HALVING + 1
_MIP_GAMMA = 2.2


def _paint(variant: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """The distinct images, cracks last, and which one is on [biome, thing, side]."""
    painter = Painter(variant)
    images: list[Image] = []
    places: dict[tuple[int, int], int] = {}
    table = np.zeros((len(BIOMES), len(THINGS), SIDES), np.int32)

    def place_of(image: Image, tint: int) -> int:
        if (id(image), tint) not in places:
            places[id(image), tint] = len(images)
            images.append(image[..., :3] * (1 + image[..., 3:] * (rgb(tint) / 255 - 1)))
        return places[id(image), tint]

    looks = paint_things(painter)
    for thing, look in looks.items():
        top = look.side if look.top is None else look.top
        faces = (look.side, top, top if look.bottom is None else look.bottom)
        tints = [getattr(biome, look.tint) for biome in BIOMES] if look.tint else [0]
        table[:, thing] = [[place_of(face, tint) for face in faces] for tint in tints]
    images += [crack[..., :3] for crack in painter.cracks()]
    return np.array(images, np.float32).clip(0, 255), table


def _mipmaps(images: NDArray[np.float32]) -> Texels:
    """Every level is as large as the first, so that a texel has the same place in each."""
    power = np.moveaxis(images, -1, 0).copy() ** np.float32(_MIP_GAMMA)
    levels = [power ** np.float32(1 / _MIP_GAMMA)]
    while power.shape[-1] > 1:
        power = power[..., ::2] + power[..., 1::2]
        power = (power[..., ::2, :] + power[..., 1::2, :]) / 4
        zoom, finer = SIZE // power.shape[-1], levels[-1]
        coarser = (power ** np.float32(1 / _MIP_GAMMA)).repeat(zoom, -1).repeat(zoom, -2)
        shares = [step / LEVELS_PER_HALVING for step in range(1, LEVELS_PER_HALVING + 1)]
        levels += [finer + (coarser - finer) * share for share in shares]
    red, green, blue = (np.stack(levels, axis=2) + 0.5).astype(np.int32)
    return red | green << 8 | blue << 16


@cache
def all_texels() -> Texels:
    return np.stack([_mipmaps(_paint(variant)[0]) for variant in range(VARIANTS)])


_IMAGES, TEXTURE_OF = _paint(0)
FIRST_CRACK, TEXTURE_COUNT = len(_IMAGES) - CRACK_STAGES, len(_IMAGES)
# By [code, row], a bit for each column in which a plant is not clear.
_OPAQUE = _IMAGES[TEXTURE_OF[0, :, SIDE]].any(axis=-1) & (SHAPE == PLANT)[:, None, None]
OUTLINES = (_OPAQUE[BLOCK_OF] << np.arange(SIZE)).sum(axis=-1).astype(np.int32)
