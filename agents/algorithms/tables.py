"""A table of Monte Carlo samples over the 3x3 memories of Golem Globe, and its file."""

import re
from collections.abc import Iterable
from math import isfinite
from pathlib import Path
from typing import NamedTuple

import torch
from torch import nn

from orebound.errors import OreboundError
from orebound.golem.rules import ACTIONS
from orebound.text_files import numbered_lines, read_text

REWARD_WEIGHT, RETURN_WEIGHT = 0.8, 0.2
VERSION = 1
MAX_BYTES = 200_000_000
TOKENS = 9
_STAMP = "# orebound memory version"
_TOKEN = re.compile(r"[WUC]|[BFGKMS]+")
_SAMPLE = re.compile(rf"\s*\(\s*([{ACTIONS}])\s*:([^:()]+):([^:()]+)\)")


class Sample(NamedTuple):
    action: int
    reward: float
    gain: float  # the discounted return


class Table:
    """The value of an action in a state is a blend of its mean reward and its mean return."""

    def __init__(self) -> None:
        self._counts: dict[tuple[str, int], int] = {}
        self._totals: dict[tuple[str, int], float] = {}

    def add(self, state: str, sample: Sample) -> None:
        key = state, sample.action
        blend = REWARD_WEIGHT * sample.reward + RETURN_WEIGHT * sample.gain
        self._counts[key] = self._counts.get(key, 0) + 1
        self._totals[key] = self._totals.get(key, 0) + blend

    def raise_return(self, state: str, action: int, amount: float) -> None:
        """Adds to the return of one of that action's samples."""
        self._totals[state, action] += RETURN_WEIGHT * amount

    def value(self, state: str, action: int) -> float | None:
        count = self._counts.get((state, action))
        return self._totals[state, action] / count if count else None


class Memory(nn.Module):
    """The "previous" table with all its samples. Among an agent's weights it is its file's text."""

    def __init__(self) -> None:
        super().__init__()
        self.table = Table()
        self.samples: dict[str, list[Sample]] = {}

    def merge(self, samples: Iterable[tuple[str, Sample]]) -> None:
        for state, sample in samples:
            self.samples.setdefault(state, []).append(sample)
            self.table.add(state, sample)

    def merge_file(self, path: Path | str) -> None:
        self.merge(_parse(read_text(path, MAX_BYTES), str(path)))

    def text(self) -> str:
        lines = [f"{_STAMP} {VERSION}"]
        for state, samples in self.samples.items():
            lines.append(f"{state} :")
            lines += [f"\t({ACTIONS[each]}:{reward:.15g}:{gain})" for each, reward, gain in samples]
        return "\n".join([*lines, ""])

    def get_extra_state(self) -> torch.Tensor:
        return as_tensor(self.text())

    def set_extra_state(self, state: torch.Tensor) -> None:
        self.table, self.samples = Table(), {}
        self.merge(_parse(as_text(state), "the memory"))


def as_tensor(text: str) -> torch.Tensor:
    return torch.frombuffer(bytearray(text, "utf-8"), dtype=torch.uint8)


def as_text(tensor: torch.Tensor) -> str:
    return tensor.cpu().numpy().tobytes().decode()


def _parse(text: str, source: str) -> list[tuple[str, Sample]]:
    """Samples may follow their key on its own line, as in the original's write-up."""
    state, samples = "", []
    for number, line in numbered_lines(text):
        try:
            if line.startswith("#"):
                _check_version(line)
                continue
            if not line.startswith("("):
                state, line = _split_key(line)
            elif not state:
                raise ValueError("a sample comes before any key")
            samples += [(state, sample) for sample in _samples(line)]
        except ValueError as mistake:
            raise OreboundError(f"{source}, line {number}: {mistake!s:.200}") from None
    return samples


def _check_version(comment: str) -> None:
    words, stamp = comment.lower().split(), _STAMP.split()
    if words[:-1] == stamp and words[-1] != str(VERSION):
        raise ValueError(f"it has format version {words[-1]}, and this Orebound reads {VERSION}")


def _split_key(line: str) -> tuple[str, str]:
    key, colon, rest = line.partition(":")
    tokens = key.upper().split()
    if not colon or len(tokens) != TOKENS or not all(map(_TOKEN.fullmatch, tokens)):
        raise ValueError("a key is nine tokens and a colon, such as 'W U U W S C W C C :'")
    return " ".join("".join(sorted(token)) for token in tokens), rest


def _samples(text: str) -> Iterable[Sample]:
    position = 0
    while position < len(text):
        if not (match := _SAMPLE.match(text, position)):
            raise ValueError(f"a sample is (action:reward:return), with an action of {ACTIONS}")
        sample = Sample(ACTIONS.index(match[1]), float(match[2]), float(match[3]))
        if not isfinite(sample.reward + sample.gain):
            raise ValueError(f"{match[0].strip()} holds a number that is not finite")
        yield sample
        position = match.end()
