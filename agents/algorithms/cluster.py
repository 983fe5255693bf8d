"""The processes that work together: one, or as many as torchrun started."""

import os
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import torch
from torch import Tensor, nn

T = TypeVar("T")


class Cluster:
    """Each method must be called on every rank, in the same order."""

    def __init__(self) -> None:
        from lightning_fabric import Fabric  # takes seconds, which an agent at play is spared

        ranks = int(os.environ.get("WORLD_SIZE", 1))
        per_machine = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
        self._fabric = Fabric(
            accelerator="cuda" if torch.cuda.is_available() else "cpu",
            strategy="ddp" if ranks > 1 else "auto",
            devices=per_machine,
            num_nodes=ranks // per_machine,
        )
        self._fabric.launch()
        self.device = self._fabric.device
        self.rank, self.size = self._fabric.global_rank, self._fabric.world_size
        self.leads = self.rank == 0  # the rank that writes files and prints

    def total(self, *numbers: float) -> list[float]:
        """The sum of each number over the ranks."""
        return self._sum(torch.tensor(numbers, dtype=torch.float64)).tolist()

    def from_leader(self, thing: T) -> T:
        return self._fabric.broadcast(thing)

    def gather(self, things: Sequence[T]) -> list[T]:
        """The things of all ranks."""
        return [each for rank in range(self.size) for each in self._fabric.broadcast(things, rank)]

    def share_weights(self, networks: nn.Module) -> None:
        weights = {name: tensor.cpu() for name, tensor in networks.state_dict().items()}
        networks.load_state_dict(self.from_leader(weights))

    def step(self, loss: Tensor, optimizer: torch.optim.Optimizer, max_norm: float) -> None:
        """One optimiser step on the sum of the ranks' losses.

        Unlike a DDP wrapper, this lets a network pass from stage to stage and leave a head unused.
        """
        optimizer.zero_grad()
        loss.backward()
        weights = [each for group in optimizer.param_groups for each in group["params"]]
        gradients = [each.grad for each in weights if each.grad is not None]
        if self.size > 1:
            summed = self._sum(torch.cat([each.flatten() for each in gradients]))
            for each, part in zip(gradients, summed.split([each.numel() for each in gradients])):
                each.copy_(part.view(each.shape))
        nn.utils.clip_grad_norm_(weights, max_norm, error_if_nonfinite=True, foreach=True)
        optimizer.step()

    def _sum(self, tensor: Tensor) -> Tensor:
        return self._fabric.all_reduce(tensor, reduce_op="sum")  # type: ignore[return-value]


@cache
def join_cluster() -> Cluster:
    return Cluster()
