"""Networks that choose among actions, and the parts to build them from."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import torch
from llvmlite import binding
from torch import Tensor, nn

from orebound.agents.networks.descriptions import registered

# Channels, kernel and stride of CraftRL's layers. Its fourth covers the whole 4x4 map that these
# leave of a 64x64 frame, which makes it a linear layer.
CRAFTRL_CONVOLUTIONS = ((32, 8, 4), (64, 4, 2), (64, 3, 1))
PIXEL_MEAN, PIXEL_SPREAD = 0.3, 0.25  # roughly those of daylight frames, on a scale of 0 to 1

# Such a processor convolves nearly twice as fast in bfloat16. Any other would emulate it.
_HAS_BFLOAT16 = binding.get_host_cpu_features().get("avx512bf16", False)


@registered
class FrameEncoder(nn.Module):
    """Turns uint8 frames [batch, row, column, channel] into vectors of size `width`.

    With `half_precision`, it learns as the function of that name says.
    """

    def __init__(
        self,
        convolutions: Sequence[tuple[int, int, int]] = CRAFTRL_CONVOLUTIONS,
        side: int = 64,
        half_precision: bool = False,
    ) -> None:
        super().__init__()
        self.half_precision = half_precision
        self.layers = nn.Sequential()
        inputs = 3
        for channels, kernel, stride in convolutions:
            self.layers.append(initialised(nn.Conv2d(inputs, channels, kernel, stride)))
            self.layers.append(nn.ReLU(inplace=True))
            inputs, side = channels, (side - kernel) // stride + 1
        self.width = inputs * side * side
        # Strides that do not divide evenly leave out the last rows and columns: skip their work.
        for _, kernel, stride in reversed(convolutions):
            side = (side - 1) * stride + kernel
        self.used_side = side
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, frames: Tensor) -> Tensor:
        frames = frames[:, : self.used_side, : self.used_side]
        with half_precision(frames, self.half_precision):
            pixels = frames.to(
                torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32
            )
            pixels.mul_(1 / (255 * PIXEL_SPREAD)).sub_(PIXEL_MEAN / PIXEL_SPREAD)
            # Frames are channels-last already, so neither permute moves any data.
            maps = self.layers(pixels.permute(0, 3, 1, 2))
        return maps.permute(0, 2, 3, 1).flatten(1).float()


@registered
class ActorCritic(nn.Module):
    """Frames, features or both pass through `body`, then a policy head and a value head.

    Any module with this `forward` and a `sees` attribute can stand in for it.
    """

    def __init__(
        self, body: nn.Module, width: int, actions: int, encoder: nn.Module | None = None
    ) -> None:
        super().__init__()
        self.sees, self.actions = encoder is not None, actions
        self.encoder = encoder
        self.body = body
        self.policy = initialised(nn.Linear(width, actions), gain=0.01)
        self.value = initialised(nn.Linear(width, 1), gain=0.1)

    def forward(self, frames: Tensor | None, features: Tensor | None) -> tuple[Tensor, ...]:
        """The logits [batch, action] and the values [batch]."""
        hidden = self.hidden(frames, features)
        return self.policy(hidden), self.value(hidden).squeeze(1)

    def hidden(self, frames: Tensor | None, features: Tensor | None) -> Tensor:
        inputs = [] if features is None else [features]
        if self.encoder is not None:
            inputs.append(self.encoder(frames))
        return self.body(torch.cat(inputs, dim=1))


@registered
class Recurrent(ActorCritic):
    """An ActorCritic that remembers: a GRU stands between its body and its heads."""

    def __init__(
        self, body: nn.Module, width: int, actions: int, encoder: nn.Module | None = None
    ) -> None:
        super().__init__(body, width, actions, encoder)
        self.state_size = width
        self.gru = nn.GRU(width, width)

    def forward(
        self,
        frames: Tensor | None,
        features: Tensor | None,
        states: Tensor | None = None,
        present: Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        """Also the state after each row. `states` holds the one before it, if any.

        With `present` [step, sequence], the rows are those of sequences, step after step, and only
        the first step's states are used.
        """
        hidden = self.hidden(frames, features)
        if present is None:
            present = torch.ones(1, len(hidden), dtype=torch.bool, device=hidden.device)
        padded = hidden.new_zeros(*present.shape, self.state_size).index_put([present], hidden)
        first = None if states is None else states[None, : present.shape[1]]
        after = self.gru(padded, first)[0][present]
        return self.policy(after), self.value(after).squeeze(1), after


@registered
class Standardiser(nn.Module):
    """Passes its inputs on unchanged, until it is fitted."""

    mean: Tensor
    spread: Tensor
    fitted: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.empty(width).zero_())  # `empty` is size-checked
        self.register_buffer("spread", torch.ones(width))
        self.register_buffer("fitted", torch.tensor(False))

    def forward(self, inputs: Tensor) -> Tensor:
        return (inputs - self.mean) / self.spread

    def fit(self, mean: Tensor, variance: Tensor) -> None:
        """An input that has hardly varied so far may yet do so, and is not blown up."""
        self.mean.copy_(mean)
        self.spread.copy_((variance + 0.3 * variance.mean() + 1e-8).sqrt())
        self.fitted.fill_(True)


@registered
class TwoTowers(nn.Module):
    """For features alone. The critic shares no layer, so its errors cannot undo a cloned policy."""

    sees = False

    def __init__(self, features: int, width: int, actions: int) -> None:
        super().__init__()
        self.actions = actions
        self.policy, self.value = mlp(features, width, width), mlp(features, width, width)
        self.policy.append(initialised(nn.Linear(width, actions), gain=0.01))
        self.value.append(initialised(nn.Linear(width, 1), gain=0.1))

    def forward(self, frames: None, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.policy(features), self.value(features).squeeze(1)


@registered
class QNetwork(nn.Module):
    """A `frozen` encoder is not trained, so the replay buffer keeps its output, not the frame."""

    def __init__(
        self, body: nn.Module, width: int, actions: int, encoder: Any = None, frozen: bool = False
    ) -> None:
        super().__init__()
        self.sees, self.frozen = encoder is not None, frozen
        self.head = nn.Sequential(body, initialised(nn.Linear(width, actions), gain=1))
        self.encoder = encoder

    def forward(self, frames: Tensor | None, features: Tensor) -> Tensor:
        """The value of each action. Without frames, the features already hold their encoding."""
        return self.head(features if frames is None else self.encode(frames, features))

    def encode(self, frames: Tensor, features: Tensor) -> Tensor:
        return torch.cat([features, self.encoder(frames)], dim=1)


def half_precision(inputs: Tensor, wanted: bool = True) -> torch.autocast:
    """Learning is in bfloat16 on a processor that has it. Play is always in float32."""
    enabled = wanted and _HAS_BFLOAT16 and inputs.is_cpu and torch.is_grad_enabled()
    return torch.autocast("cpu", enabled=enabled)


def quickest_type(device: torch.device) -> torch.dtype:
    return torch.bfloat16 if _HAS_BFLOAT16 and device.type == "cpu" else torch.float32


def mlp(*widths: int, activation: Callable[[], nn.Module] = nn.ReLU) -> nn.Sequential:
    """Linear layers between these widths, each followed by the activation."""
    layers = nn.Sequential()
    for inputs, outputs in pairwise(widths):
        layers.append(initialised(nn.Linear(inputs, outputs)))
        layers.append(activation())
    return layers


def initialised[Layer: (nn.Linear, nn.Conv2d)](layer: Layer, gain: float = 2**0.5) -> Layer:
    nn.init.orthogonal_(layer.weight, gain)
    assert layer.bias is not None
    nn.init.zeros_(layer.bias)
    return layer
