"""Frame encoders for arenas. Each turns uint8 frames of any size into vectors of size `width`."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from orebound.agents.networks.descriptions import registered
from orebound.agents.networks.layers import FrameEncoder, quickest_type
from orebound.errors import OreboundError

RESNET = "microsoft/resnet-50"
MAX_SIDE = 2048
_IMAGENET_MEAN, _IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def resized(frames: Tensor, side: int) -> Tensor:
    if frames.shape[1:3] == (side, side):
        return frames
    images = frames.permute(0, 3, 1, 2).float()
    return functional.interpolate(images, side, mode="bilinear", antialias=True).permute(0, 2, 3, 1)


def checked_side(side: int) -> int:
    if not 0 < side <= MAX_SIDE:
        raise OreboundError(f"an encoder's side must be from 1 to {MAX_SIDE}, not {side}")
    return side


@registered
class ArenaEncoder(FrameEncoder):
    """With `pool`, a 2x2 maximum follows each convolution."""

    def __init__(
        self, convolutions: Sequence[tuple[int, int, int]], side: int = 84, pool: bool = False
    ) -> None:
        super().__init__(convolutions, checked_side(side))
        self.side = side
        if pool:
            # Before the ReLU, which gives the same numbers for a quarter of the work.
            for place in range(len(self.layers) - 1, 0, -2):
                self.layers.insert(place, nn.MaxPool2d(2))
            self.width = self(torch.zeros(1, side, side, 3)).shape[1]
            used = math.isqrt(self.width // convolutions[-1][0])
            for _, kernel, stride in reversed(convolutions):
                used = (2 * used - 1) * stride + kernel
            self.used_side = used

    def forward(self, frames: Tensor) -> Tensor:
        return super().forward(resized(frames, self.side))


@registered
class ResNet50(nn.Module):
    """ImageNet's, with a global maximum. Its weights come from the hub, and are in no agent."""

    width = 2048

    def __init__(self, side: int) -> None:
        super().__init__()
        self.side = checked_side(side)

    def forward(self, frames: Tensor) -> Tensor:
        pixels = resized(frames, self.side) / 255
        pixels = (pixels - pixels.new_tensor(_IMAGENET_MEAN)) / pixels.new_tensor(
            _IMAGENET_DEVIATION
        )
        pixels = pixels.permute(0, 3, 1, 2).to(quickest_type(frames.device))
        return pretrained_resnet(frames.device)(pixels).last_hidden_state.amax(dim=(2, 3)).float()


@cache
def pretrained_resnet(device: torch.device) -> Any:
    try:
        from transformers import ResNetModel

        with torch.inference_mode(False):
            model = ResNetModel.from_pretrained(RESNET)
    except ImportError:
        raise OreboundError("resnet50 needs transformers: pip install -e '.[resnet]'") from None
    except OSError as error:
        raise OreboundError(f"cannot load {RESNET}: {str(error).splitlines()[0]}") from None
    return model.requires_grad_(False).to(
        device, quickest_type(device), memory_format=torch.channels_last
    )


@registered
class Autoencoder(nn.Module):
    """`forward` only encodes."""

    sees = True
    _SKETCH = 21  # the side of the picture that is decoded

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        convolutions = ArenaEncoder(((16, 6, 3), (32, 4, 2), (32, 3, 2)))
        self.encoder = nn.Sequential(convolutions, nn.Linear(convolutions.width, width))
        self.decoder = nn.Sequential(
            nn.Linear(width, 256), nn.ReLU(), nn.Linear(256, 3 * self._SKETCH**2)
        )

    def forward(self, frames: Tensor) -> Tensor:
        return self.encoder(frames)

    def loss(self, frames: Tensor) -> Tensor:
        sketches = resized(frames, self._SKETCH).flatten(1) / 128 - 1
        return functional.mse_loss(self.decoder(self(frames)), sketches)
