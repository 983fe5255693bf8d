"""Frame encoders for arenas. Each turns uint8 frames of any size into vectors of size `width`."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from orebound.agents.algorithms.cluster import Cluster
from orebound.agents.algorithms.policies import Learner
from orebound.agents.networks.layers import FrameEncoder
from orebound.errors import OreboundError
from orebound.wrappers.programs import Questions

RESNET = "microsoft/resnet-50"
_IMAGENET_MEAN, _IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def resized(frames: Tensor, side: int) -> Tensor:
    if frames.shape[1:3] == (side, side):
        return frames
    images = frames.permute(0, 3, 1, 2).float()
    return functional.interpolate(images, side, mode="bilinear", antialias=True).permute(0, 2, 3, 1)


class ArenaEncoder(FrameEncoder):
    """With `pool`, a 2x2 maximum follows each convolution."""

    def __init__(
        self, convolutions: Sequence[tuple[int, int, int]], side: int = 84, pool: bool = False
    ) -> None:
        super().__init__(convolutions, side)
        self.side = side
        if pool:
            for place in range(len(self.layers), 0, -2):
                self.layers.insert(place, nn.MaxPool2d(2))
            self.width = self(torch.zeros(1, side, side, 3)).shape[1]

    def forward(self, frames: Tensor) -> Tensor:
        return super().forward(resized(frames, self.side))


class ResNet50(nn.Module):
    """ImageNet's, with a global maximum. Its weights come from the hub, and are in no agent."""

    width = 2048

    def __init__(self, side: int) -> None:
        super().__init__()
        self.side = side

    def forward(self, frames: Tensor) -> Tensor:
        pixels = resized(frames, self.side) / 255
        pixels = (pixels - pixels.new_tensor(_IMAGENET_MEAN)) / pixels.new_tensor(
            _IMAGENET_DEVIATION
        )
        maps = pretrained_resnet(frames.device)(pixels.permute(0, 3, 1, 2)).last_hidden_state
        return maps.amax(dim=(2, 3))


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
    return model.requires_grad_(False).to(device, memory_format=torch.channels_last)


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


class Reconstructor(Learner):
    """Plays at random, and trains an autoencoder on the latest frames."""

    network: Autoencoder
    _MEMORY, _MINIBATCH, _FRAMES_AN_UPDATE = 5000, 32, 2

    def __init__(self, network: Autoencoder, cluster: Cluster) -> None:
        super().__init__(network)
        self.cluster = cluster
        self.optimizer = torch.optim.Adam(network.parameters(), 1e-3, fused=True)
        self._frames: list[np.ndarray] = []
        self._fresh = 0

    def __call__(self, questions: Questions) -> Sequence[int]:
        assert questions.frames is not None and questions.masks is not None
        self._frames += list(questions.frames)
        self._fresh += len(questions.frames)
        return self.choose(questions, np.where(questions.masks, 0.0, -np.inf)).tolist()

    def learn(self, progress: float) -> dict[str, float]:
        del self._frames[: -self._MEMORY]
        updates = min(self.cluster.gather([self._fresh])) // self._FRAMES_AN_UPDATE
        self._fresh -= updates * self._FRAMES_AN_UPDATE
        losses = []
        for rows in torch.randint(len(self._frames) or 1, (updates, self._MINIBATCH)).tolist():
            frames = torch.from_numpy(np.array([self._frames[row] for row in rows]))
            loss = self.network.loss(frames.to(self.device))
            self.cluster.descend(loss / self.cluster.size, self.optimizer, max_norm=1.0)
            losses.append(loss.item())
        return {"loss": float(np.mean(losses))} if losses else {}
