"""A frame policy whose actions point at places in the frame."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from orebound.agents.networks.descriptions import registered
from orebound.agents.networks.layers import half_precision, initialised
from orebound.compiled import inlined, kernel
from orebound.wrappers.diamond.pointing import CELLS, GRID

_SIDE, _HIDDEN = 64, 128
_SHUT = -25.0  # what a closed gate adds to a logit
_PATCH = _SIDE // GRID
_AREA = _PATCH**2
PATCH_INPUTS = (_AREA + 2) * 3
_LOGS = np.log(np.arange(256, dtype=np.float32) + 3)
# Brightness and two differences of colour. Ore differs from rock by little, so those weigh more.
_COLOURS = np.array([(0.35, 0.35, 0.35), (2, 0, -2), (-1.5, 3, -1.5)], np.float32)


@registered
class PointerNetwork(nn.Module):
    """Its logits are one for each cell, `sweeps` for each heading, and `others`.

    One small head scores every cell, so what it learns of a trunk or an ore in one place holds
    everywhere. A heading's score is the best of the cells on either side of it. `depth` residual
    layers widen what each cell takes into account. With `gates`, a cell has a score for each kind
    of target, which counts only if the feature at that place is 1.
    """

    sees = True

    def __init__(
        self,
        features: int,
        sweeps: int,
        others: int,
        classes: int,
        width: int = 32,
        depth: int = 0,
        gates: Sequence[int] = (),
    ) -> None:
        super().__init__()
        head, hidden, kinds = width // 2, _HIDDEN, len(gates) or 1
        self.fine = initialised(nn.Linear(PATCH_INPUTS, width))
        self.middle = initialised(nn.Conv2d(width, width, 4, 2, 1))
        self.residuals = nn.ModuleList(
            initialised(nn.Conv2d(width, width, 3, 1, 1), gain=0.5) for _ in range(depth)
        )
        self.coarse = initialised(nn.Conv2d(width, width, 2, 2))
        self.whole = initialised(nn.Linear(width * 16 + width, hidden))
        self.situation = nn.Linear(features + 3, hidden)
        self.mixed = initialised(nn.Linear(hidden, hidden))
        self.from_fine = initialised(nn.Linear(width, head), gain=1)
        self.from_middle = initialised(nn.Linear(width, head * 4), gain=1)
        self.from_whole = initialised(nn.Linear(hidden, head), gain=0.5)
        self.place = nn.Parameter(torch.zeros(GRID, GRID, head))
        self.cell_scores = initialised(nn.Linear(head, kinds + sweeps), gain=0.1)
        self.cell_sights = nn.Linear(head, classes)
        self.scores = initialised(nn.Linear(hidden, 1 + sweeps * (GRID - 1) + others + 1), gain=0.1)
        self.sweeps, self.gates, self.kinds = sweeps, list(gates), kinds
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, frames: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.perceive(frames, features)[:2]

    def learn_only_cells(self) -> None:
        """Freezes every weight that the other actions depend on."""
        self.requires_grad_(False)
        for part in (self.from_fine, self.from_middle, self.from_whole, self.cell_scores):
            part.requires_grad_()

    def perceive(self, frames: Tensor, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, the value, and each cell's activations [batch, cell, channel]."""
        count = len(frames)
        patches, light = (each.to(frames.device) for each in patches_of(frames))
        with half_precision(frames):
            weights = self.fine.weight[..., None, None]  # a convolution is the faster product
            fine = functional.conv2d(patches.permute(0, 3, 1, 2), weights, self.fine.bias).relu_()
            middle = self.middle(fine).relu_()
            for layer in self.residuals:
                middle = middle + layer(middle).relu_()
            # A glimpse of lava counts wherever it is.
            anywhere = functional.max_pool2d(middle, GRID // 2).flatten(1)
            coarse = self.coarse(middle).relu_().permute(0, 2, 3, 1).flatten(1)
            fine, middle = fine.permute(0, 2, 3, 1), middle.permute(0, 2, 3, 1)
            near, spread = self.from_fine(fine), self.from_middle(middle)
        situation = self.situation(torch.cat([features, light - 3.5], 1))
        whole = self.whole(torch.cat([coarse, anywhere], 1).float()) + situation
        whole = self.mixed(whole.relu_()).relu_()

        # Each cell of the middle layer speaks to the four that it covers.
        fours = count, GRID // 2, 2, GRID // 2, -1
        spread = spread.unflatten(3, (2, -1)).transpose(2, 3)
        cells = (near.view(fours) + spread).view(near.shape) + self.place.to(near.dtype)
        cells = cells.add_(self.from_whole(whole).to(near.dtype)[:, None, None]).relu_().float()
        local, overall = self.cell_scores(cells), self.scores(whole)
        # Together, the cells start as likely as a few other actions.
        targets = local[..., : self.kinds].flatten(1, 2)
        if self.gates:
            targets = (targets + _SHUT * (1 - features[:, None, self.gates])).logsumexp(2)
        pointing = targets.flatten(1) + overall[:, :1] - 4
        rest = overall[:, 1:-1]
        if self.sweeps:
            columns = local[..., self.kinds :].logsumexp(1).transpose(1, 2)
            headings = (columns[..., 1:] + columns[..., :-1]).flatten(1) - 6
            rest = rest + functional.pad(headings, (0, rest.shape[1] - headings.shape[1]))
        return torch.cat([pointing, rest], 1), overall[:, -1], cells.view(count, CELLS, -1)


def patches_of(frames: Tensor) -> tuple[Tensor, Tensor]:
    """Each cell's pixels and their extremes [batch, row, column, input], and the light's colour.

    In logarithms, less each channel's mean, a sunlit, a torchlit and an unlit wall look alike.
    The extremes show a fleck of ore wherever in the cell it lies.
    """
    pixels = frames.reshape(len(frames), _SIDE, _SIDE, 3).contiguous().cpu().numpy()
    patches = torch.empty(len(frames), GRID, GRID, PATCH_INPUTS)
    light = torch.empty(len(frames), 3)
    _read_frames(pixels, patches.numpy(), light.numpy())
    return patches, light


@kernel
def _read_frames(frames: np.ndarray, patches: np.ndarray, lights: np.ndarray) -> None:
    for n in range(len(frames)):
        frame, light = frames[n], lights[n]
        red = green = blue = 0.0
        for y in range(_SIDE):
            for x in range(_SIDE):
                pixel = frame[y, x]
                red, green, blue = (
                    red + _LOGS[pixel[0]],
                    green + _LOGS[pixel[1]],
                    blue + _LOGS[pixel[2]],
                )
        light[0], light[1], light[2] = red / _SIDE**2, green / _SIDE**2, blue / _SIDE**2
        for row in range(GRID):
            for column in range(GRID):
                _read_patch(frame, row * _PATCH, column * _PATCH, light, patches[n, row, column])


@inlined
def _read_patch(frame: np.ndarray, top: int, left: int, light: np.ndarray, out: np.ndarray) -> None:
    red, green, blue = light[0], light[1], light[2]
    for place in range(_AREA):
        pixel = frame[top + place // _PATCH, left + place % _PATCH]
        r, g, b = _LOGS[pixel[0]] - red, _LOGS[pixel[1]] - green, _LOGS[pixel[2]] - blue
        for n in range(3):
            out[n * _AREA + place] = _COLOURS[n, 0] * r + _COLOURS[n, 1] * g + _COLOURS[n, 2] * b
    for n in range(3):
        high = low = out[n * _AREA]
        for place in range(n * _AREA, (n + 1) * _AREA):
            high, low = max(high, out[place]), min(low, out[place])
        out[3 * _AREA + n], out[3 * _AREA + 3 + n] = 4 * high, 4 * low
