"""The processes that learn together: one, those that torchrun started, or those forked here."""

import math
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed, nn

from orebound.errors import OreboundError
from orebound.wrappers.processes import Workers

T = TypeVar("T")
_PATIENCE = timedelta(days=30)  # the others wait while the leader reads demonstrations


class RankLost(OreboundError):
    """The cause lies in another process."""


class Cluster:
    """Each method must be called on every rank, in the same order."""

    def __init__(self, fabric: Any = None) -> None:
        self._fabric = fabric
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.rank, self.size = 0, 1
        if fabric:
            fabric.launch()
            self.device, self.rank, self.size = fabric.device, fabric.global_rank, fabric.world_size
        self.leads = self.rank == 0  # the rank that writes files and prints

    def total(self, *numbers: float) -> list[float]:
        """The sum of each number over the ranks."""
        return self._sum(torch.tensor(numbers, dtype=torch.float64)).tolist()

    def from_leader(self, thing: T) -> T:
        return _together(self._fabric.broadcast, thing) if self._fabric else thing

    def gather(self, things: Sequence[T]) -> list[T]:
        """The things of all ranks."""
        parts = [things] * self.size
        if self._fabric:
            _together(distributed.all_gather_object, parts, things)
        return [each for part in parts for each in part]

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
        # In the order of their memory, so that these are views whatever the layout.
        flat = [each.as_strided([each.numel()], [1]) for each in gradients]
        summed = self._sum(torch.cat(flat))
        if not (norm := summed.norm().item()) < math.inf:
            raise OreboundError("the gradients are not finite: try a lower learning rate")
        summed *= min(1, max_norm / (norm + 1e-6))
        torch.split_with_sizes_copy(summed, [len(each) for each in flat], out=flat)
        optimizer.step()

    def _sum(self, tensor: Tensor) -> Tensor:
        if self._fabric:
            return _together(self._fabric.all_reduce, tensor, reduce_op="sum")
        return tensor


def _together(call: Callable[..., T], *arguments: Any, **keywords: Any) -> T:
    try:
        return call(*arguments, **keywords)
    except RuntimeError as error:
        raise RankLost(f"lost touch with another process: {error}") from None


@cache
def join_cluster() -> Cluster:
    """That of torchrun, or else this process alone."""
    if (ranks := int(os.environ.get("WORLD_SIZE", 1))) == 1:
        return Cluster()
    from lightning_fabric import Fabric  # takes seconds, which an agent at play is spared

    here = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    device = "cuda" if torch.cuda.is_available() else "cpu"
    return Cluster(
        Fabric(accelerator=device, strategy="ddp", devices=here, num_nodes=ranks // here)
    )


@contextmanager
def forked_cluster(size: int, follow: Callable[[Cluster], None]) -> Iterator[Cluster]:
    """This process leads, and the others run `follow`. They meet on the loopback interface."""
    from lightning_fabric import Fabric
    from lightning_fabric.plugins.environments import LightningEnvironment

    def join(rank: int) -> Cluster:
        class Forked(LightningEnvironment):
            creates_processes_externally = True

            def local_rank(self) -> int:
                return rank

        distributed.init_process_group("gloo", f"file://{meeting}/ranks", _PATIENCE, size, rank)
        return Cluster(Fabric(accelerator="cpu", strategy="ddp", devices=size, plugins=[Forked()]))

    def work(rank: int) -> list[None]:
        with suppress(RankLost):
            follow(join(rank))
        return []

    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
    with (
        one_thread(),
        tempfile.TemporaryDirectory() as meeting,
        Workers.forked(size - 1, work) as workers,
    ):
        try:
            yield join(0)
        except RankLost:
            list(workers.results(timeout=10))  # raises the cause
            raise
        finally:
            if distributed.is_initialized():
                distributed.destroy_process_group()


@contextmanager
def one_thread() -> Iterator[None]:
    """For torch and the simulator, while each core has a process. OpenMP hangs after a fork."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
