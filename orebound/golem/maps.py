"""A map, and its file."""

import re
from dataclasses import dataclass
from pathlib import Path

from orebound.errors import OreboundError
from orebound.golem.grid import MAX_SIDE, TileGrid, grid_of
from orebound.text_files import numbered_lines, read_text

FLOOR, PIT, MONSTER, GOLD, START = LETTERS = "BPGTE"
ENCODING = 1
MAX_BYTES = 1_000_000
_HEADER = re.compile(r"golemglobe_map\s*:(.*?)\bencoding\s*=\s*(\S+)", re.IGNORECASE)


@dataclass(frozen=True)
class Map:
    rows: int
    columns: int
    start: int
    gold: int
    pits: frozenset[int]
    monsters: frozenset[int]
    name: str = "unnamed"

    @property
    def grid(self) -> TileGrid:
        return grid_of(self.rows, self.columns)

    @property
    def solvable(self) -> bool:
        """Whether some path leads to the gold. A monster in the way can be killed."""
        # A flood over an integer's bits. A spare column keeps each row from the next.
        width = self.columns + 1
        start, gold, *pits = (
            1 << tile + tile // self.columns for tile in (self.start, self.gold, *self.pits)
        )
        floor = sum((1 << self.columns) - 1 << row * width for row in range(self.rows)) - sum(pits)
        reached, before = start, 0
        while reached != before:
            before = reached
            reached |= (reached << 1 | reached >> 1 | reached << width | reached >> width) & floor
        return bool(reached & gold)

    def letter(self, tile: int) -> str:
        if tile in self.pits:
            return PIT
        if tile in self.monsters:
            return MONSTER
        return {self.start: START, self.gold: GOLD}.get(tile, FLOOR)

    def __str__(self) -> str:
        letters = "".join(map(self.letter, self.grid.tiles))
        rows = [letters[first : first + self.columns] for first in self.grid.tiles[:: self.columns]]
        name = "_".join(self.name.split())
        return "\n".join([f"GolemGlobe_map:{name} encoding={ENCODING}", *rows, ""])


def write_map(chart: Map, path: Path | str) -> None:
    Path(path).expanduser().write_text(str(chart), encoding="utf-8")


def read_map(path: Path | str) -> Map:
    return parse_map(read_text(path, MAX_BYTES), str(path))


def parse_map(text: str, source: str = "the map") -> Map:
    lines = [each for each in numbered_lines(text) if not each[1].startswith("#")]
    try:
        return _parse(lines or [(1, "")])
    except _Mistake as mistake:
        raise OreboundError(f"{source}, {mistake}") from None


class _Mistake(Exception):
    pass


def _parse(lines: list[tuple[int, str]]) -> Map:
    (number, header), *body = lines
    if not (match := _HEADER.fullmatch(header)):
        raise _Mistake(f"line {number}: a map starts with 'GolemGlobe_map:NAME encoding=1'")
    if match[2] != str(ENCODING):
        raise _Mistake(f"line {number}: it has encoding {match[2]!r:.20}; only {ENCODING} is read")
    if not body:
        raise _Mistake(f"line {number}: no rows of tiles follow the header")
    rows = {number: "".join(text.split()).upper() for number, text in body}
    _check_rows(rows)
    letters = "".join(rows.values())

    def all_of(letter: str) -> frozenset[int]:
        return frozenset(tile for tile, each in enumerate(letters) if each == letter)

    start, gold = _only(rows, START, "start"), _only(rows, GOLD, "gold")
    columns, name = len(letters) // len(rows), match[1].strip()
    return Map(len(rows), columns, start, gold, all_of(PIT), all_of(MONSTER), name)


def _check_rows(rows: dict[int, str]) -> None:
    widths = [len(row) for row in rows.values()]
    width = max(widths[:MAX_SIDE], key=widths.count)  # the odd row may be the first
    for count, (number, row) in enumerate(rows.items(), 1):
        if stranger := next((each for each in row if each not in LETTERS), None):
            raise _Mistake(
                f"line {number}: unknown tile {stranger!r}; "
                "the tiles are B floor, P pit, G monster, T gold and E start"
            )
        if len(row) != width:
            raise _Mistake(f"line {number}: this row has {len(row)} tiles, and others {width}")
        if max(count, width) > MAX_SIDE:
            raise _Mistake(f"line {number}: a map has at most {MAX_SIDE} rows and columns")


def _only(rows: dict[int, str], letter: str, meaning: str) -> int:
    numbers = [number for number, row in rows.items() for each in row if each == letter]
    if not numbers:
        raise _Mistake(f"line {min(rows)} to line {max(rows)}: the map has no {meaning} ({letter})")
    if len(numbers) > 1:
        raise _Mistake(
            f"line {numbers[1]}: a second {meaning} ({letter}); the first is on line {numbers[0]}"
        )
    return "".join(rows.values()).index(letter)
