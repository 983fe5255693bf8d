"""A frame policy whose actions point at places in the frame."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from orebound.agents.networks.descriptions import registered
from orebound.agents.networks.layers import initialised
from orebound.wrappers.diamond.pointing import CELLS, GRID

_PATCH = 64 // GRID
# Brightness and two differences of colour. Ore differs from rock by little, so those weigh more.
_COLOURS = ((0.7, 0.7, 0.7), (4.0, 0.0, -4.0), (-3.0, 6.0, -3.0))


@registered
class PointerNetwork(nn.Module):
    """Its logits are one for each cell, `sweeps` for each heading, and `others`.

    One small head scores every cell, so what it learns of a trunk or an ore in one place holds
    everywhere. A heading's score is the best of the cells on either side of it.
    """

    sees = True
    colours: Tensor

    def __init__(
        self, features: int, sweeps: int, others: int, classes: int, width: int = 32
    ) -> None:
        super().__init__()
        head, hidden = width // 2, width * 4
        self.fine = initialised(nn.Linear((_PATCH**2 + 2) * 3, width))
        self.middle = initialised(nn.Conv2d(width, width, 4, 2, 1))
        self.coarse = initialised(nn.Conv2d(width, width, 2, 2))
        self.whole = initialised(nn.Linear(width * 16 + width, hidden))
        self.situation = nn.Linear(features + 3, hidden)
        self.mixed = initialised(nn.Linear(hidden, hidden))
        self.from_fine = initialised(nn.Linear(width, head), gain=1)
        self.from_middle = initialised(nn.Linear(width, head * 4), gain=1)
        self.from_whole = initialised(nn.Linear(hidden, head), gain=0.5)
        self.place = nn.Parameter(torch.zeros(GRID, GRID, head))
        self.cell_scores = initialised(nn.Linear(head, 1 + sweeps), gain=0.1)
        self.cell_sights = nn.Linear(head, classes)
        self.scores = initialised(nn.Linear(hidden, 1 + sweeps * (GRID - 1) + others + 1), gain=0.1)
        self.sweeps = sweeps
        self.register_buffer("colours", torch.tensor(_COLOURS), persistent=False)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, frames: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.perceive(frames, features)[:2]

    def perceive(self, frames: Tensor, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, the value, and each cell's activations [batch, cell, channel]."""
        count = len(frames)
        pixels, extremes, light = self._patches(frames)
        fine = self._fine(pixels, extremes).relu_().view(count, GRID, GRID, -1)
        middle = self.middle(fine.permute(0, 3, 1, 2)).relu_()
        coarse = self.coarse(middle).relu_().permute(0, 2, 3, 1).flatten(1)
        middle = middle.permute(0, 2, 3, 1)
        situation = torch.cat([features, light - 3.5], 1)
        anywhere = middle.flatten(1, 2).amax(1)  # a glimpse of lava counts wherever it is
        whole = self.whole(torch.cat([coarse, anywhere], 1)) + self.situation(situation)
        whole = self.mixed(whole.relu_()).relu_()

        spread = self.from_middle(middle).view(count, GRID // 2, GRID // 2, 2, -1).transpose(2, 3)
        cells = self.from_fine(fine) + spread.reshape(count, GRID, GRID, -1) + self.place
        cells = cells.add_(self.from_whole(whole)[:, None, None]).relu_()
        local, overall = self.cell_scores(cells), self.scores(whole)
        pointing = (
            local[..., 0].flatten(1) + overall[:, :1] - 4
        )  # together, as likely as a few others
        rest = overall[:, 1:-1]
        if self.sweeps:
            columns = local[..., 1:].logsumexp(1).transpose(1, 2)
            headings = (columns[..., 1:] + columns[..., :-1]).flatten(1) - 6
            rest = rest + functional.pad(headings, (0, rest.shape[1] - headings.shape[1]))
        return torch.cat([pointing, rest], 1), overall[:, -1], cells.view(count, CELLS, -1)

    def _fine(self, pixels: Tensor, extremes: Tensor) -> Tensor:
        """The first layer, in two parts: to join and transpose its inputs would cost more."""
        weights = self.fine.weight.T.expand(len(pixels), -1, -1).split(pixels.shape[1], 1)
        partial = torch.baddbmm(self.fine.bias, pixels.mT, weights[0])
        return partial.baddbmm_(extremes.mT, weights[1])

    def _patches(self, frames: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each cell's pixels and their extremes [batch, input, cell], and the light's colour.

        In logarithms, less each channel's mean, a sunlit, a torchlit and an unlit wall look alike.
        The extremes show a fleck of ore wherever in the cell it lies.
        """
        count = len(frames)
        tiles = frames.view(count, GRID, _PATCH, GRID, _PATCH, 3).permute(0, 5, 2, 4, 1, 3)
        pixels = tiles.reshape(count, 3, -1).float().add_(3).log_()
        light = pixels.mean(2, keepdim=True)
        pixels = (self.colours / 2 @ pixels.sub_(light)).view(count, 3, -1, CELLS)
        extremes = torch.cat([pixels.amax(2), pixels.amin(2)], 1).mul_(4)
        return pixels.flatten(1, 2), extremes, light.squeeze(2)
