"""A table of Monte Carlo samples over the 3x3 windows of Golem Globe, and its file."""

import re
from collections.abc import Iterable
from itertools import chain, compress, product
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from orebound.agents.networks.descriptions import registered
from orebound.errors import OreboundError
from orebound.golem.rules import ACTIONS
from orebound.text_files import numbered_lines, read_text

REWARD_WEIGHT, RETURN_WEIGHT = 0.8, 0.2
VERSION = 1
MAX_BYTES = 200_000_000
TOKENS = 9
_STAMP = "# orebound memory version"
_TOKEN = re.compile(r"[WUC]|[BFGKMS]+")
# A token's code is its place here: one of three letters, or any of the six marks.
_TOKEN_NAMES = [*"WUC", *("".join(compress("BFGKMS", has)) for has in product((0, 1), repeat=6))]
_TOKEN_CODES = {token: code for code, token in enumerate(_TOKEN_NAMES)}
_SAMPLE = re.compile(rf"\s*\(\s*([{ACTIONS}])\s*:([^:()]+):([^:()]+)\)")


class Sample(NamedTuple):
    action: int
    reward: float
    gain: float  # the discounted return


class ValueTable:
    """The value of an action in a state is a blend of its mean reward and its mean return."""

    def __init__(self) -> None:
        self._counts: dict[tuple[str, int], int] = {}
        self._totals: dict[tuple[str, int], float] = {}

    def copy(self) -> "ValueTable":
        twin = ValueTable()
        twin._counts, twin._totals = self._counts.copy(), self._totals.copy()
        return twin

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


class ArrayModule(nn.Module):
    """State that is stored among an agent's weights, in arrays of no fixed length."""

    def arrays(self) -> dict[str, np.ndarray]:
        raise NotImplementedError

    def restore(self, **arrays: np.ndarray) -> None:
        raise NotImplementedError

    def _save_to_state_dict(self, destination: Any, prefix: str, keep_vars: bool) -> None:
        for name, array in self.arrays().items():
            destination[prefix + name] = torch.from_numpy(array)

    def _load_from_state_dict(self, state_dict: Any, prefix: str, *_: Any, **__: Any) -> None:
        own = [name for name in state_dict if name.startswith(prefix)]
        arrays = {name.removeprefix(prefix): state_dict[name].cpu().numpy() for name in own}
        try:
            self.restore(**arrays)
        except (LookupError, TypeError, ValueError):
            raise OreboundError(f"the arrays {prefix}* are missing or damaged") from None


@registered
class SampleTable(ArrayModule):
    """The "previous" table with all its samples."""

    def __init__(self) -> None:
        super().__init__()
        self.table = ValueTable()
        self.samples: dict[str, list[Sample]] = {}

    def merge(self, samples: Iterable[tuple[str, Sample]]) -> None:
        for state, sample in samples:
            self.samples.setdefault(state, []).append(sample)
            self.table.add(state, sample)

    def merge_file(self, path: Path | str) -> None:
        self.merge_text(read_text(path, MAX_BYTES), str(path))

    def merge_text(self, text: str, source: str) -> None:
        self.merge(_parse(text, source))

    def text(self) -> str:
        lines = [f"{_STAMP} {VERSION}"]
        for state, samples in self.samples.items():
            lines.append(f"{state} :")
            lines += [f"\t({ACTIONS[each]}:{reward:.15g}:{gain})" for each, reward, gain in samples]
        return "\n".join([*lines, ""])

    def arrays(self) -> dict[str, np.ndarray]:
        """Each state's tokens and its count of samples, then the samples of state after state."""
        tokens = [[_TOKEN_CODES[token] for token in state.split()] for state in self.samples]
        samples = np.array([*chain.from_iterable(self.samples.values())], np.float64)
        return {
            "tokens": np.array(tokens, np.uint8).reshape(-1, TOKENS),
            "counts": np.array([len(each) for each in self.samples.values()], np.int64),
            "samples": samples.reshape(-1, len(Sample._fields)),
        }

    def restore(self, **arrays: np.ndarray) -> None:
        tokens, counts, samples = (arrays[name] for name in ("tokens", "counts", "samples"))
        fits = tokens.shape == (len(counts), TOKENS) and sum(counts.tolist()) == len(samples)
        if not fits or (counts < 0).any() or not np.isin(samples[:, 0], range(len(ACTIONS))).all():
            raise OreboundError("the table's states and samples do not agree")
        states = [" ".join(_TOKEN_NAMES[code] for code in row) for row in tokens.tolist()]
        self.table, self.samples = ValueTable(), {}
        self.merge(
            (states[row], Sample(int(action), reward, gain))
            for row, (action, reward, gain) in zip(
                np.arange(len(counts)).repeat(counts).tolist(), samples.tolist()
            )
        )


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
    return " ".join("".join(sorted(set(token))) for token in tokens), rest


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
