"""Reads task files."""

import codecs
import itertools
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import tomli
from pydantic import ValidationError

from orebound.arena.description import VERSION, Arena
from orebound.arena.tables import nearest
from orebound.errors import OreboundError
from orebound.task import Task

SHIPPED = Path(__file__).parent / "tasks"
MAX_BYTES = 2**18
MAX_BASES = 64
MAX_DEPTH = 8
# A game decides which recipes and agents fit a file, and which class reads it.
_PLAIN = "orebound.arena.description:Arena"
GAMES = {
    "arena": _PLAIN,
    "zombies": _PLAIN,
    "diving": _PLAIN,
    "golem": "orebound.golem.arena:GolemArena",
}

Content = dict[str, Any]


def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.toml"))


def arena_task(source: str | Path | Content, changes: Mapping[str, Any] | None = None) -> Task:
    """`source` is a shipped task's name, a file, or a file's content. `changes` has dotted keys."""
    label = "the task" if isinstance(source, dict) else str(source)
    content = (
        _lowered(source, label)
        if isinstance(source, dict)
        else _read(_path_of(source), itertools.count())
    )
    for key, value in (changes or {}).items():
        for part in reversed(key.split(".")):
            value = {part: value}
        content = _merged(content, _lowered(value, label))
    game = content["game"] = str(content.get("game", "arena")).lower()
    if game not in GAMES:
        raise OreboundError(f"{label}: game: must be one of {', '.join(GAMES)}, not {game!r:.60}")
    module, _, name = GAMES[game].partition(":")
    kind: type[Arena] = getattr(import_module(module), name)
    try:
        return kind.model_validate(content).task()
    except ValidationError as error:
        raise OreboundError(f"{label}: {_first_mistake(error, kind)}") from None


def read_changes(assignments: Iterable[str]) -> Content:
    """From `KEY=VALUE` words. A value that is not TOML is a string."""
    changes: Content = {}
    for assignment in assignments:
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise OreboundError(f"a change is KEY=VALUE, as in rewards.kill=100, not {key!r:.60}")
        changes[key] = value
        with suppress(tomli.TOMLDecodeError, RecursionError):
            changes[key] = tomli.loads(f"value = {value}")["value"]
    return changes


def _path_of(source: str | Path, folder: Path = Path()) -> Path:
    if str(source).lower() in shipped_names():
        return SHIPPED / f"{str(source).lower()}.toml"
    return folder / Path(source).expanduser()


def _read(path: Path, count: Iterator[int]) -> Content:
    """`count` numbers the bases as they are read."""
    content = _lowered(_parsed(path), str(path))
    if (version := content.get("version", VERSION)) != VERSION:
        raise OreboundError(f"{path}: version: this Orebound reads {VERSION}, not {version!r:.20}")
    stem = "".join(letter if letter.isalnum() else "-" for letter in path.stem[:60])
    content.setdefault("name", stem)
    bases = content.pop("base", [])
    merged: Content = {}
    for base in bases if isinstance(bases, list) else [bases]:
        if not isinstance(base, str) or not _path_of(base, path.parent).is_file():
            raise OreboundError(f"{path}: base: {base!r:.60} is neither a shipped task nor a file")
        if next(count) >= MAX_BASES:
            raise OreboundError(f"{path}: base: the bases form a loop, or are over {MAX_BASES}")
        merged = _merged(merged, _read(_path_of(base, path.parent), count))
    return _merged(merged, content)


def _parsed(path: Path) -> Content:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ValueError(f"a task file may be {MAX_BYTES:,} bytes long at most")
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return tomli.loads("\n".join(data.decode("utf-16" if wide else "utf-8-sig").splitlines()))
    except OSError as error:
        raise OreboundError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise OreboundError(f"cannot read {path}: save it as UTF-8") from None
    except RecursionError:
        raise OreboundError(f"cannot read {path}: it nests too deeply") from None
    except ValueError as error:
        raise OreboundError(f"cannot read {path}: {error}") from None


def _lowered(table: Content, label: str, depth: int = 0) -> Content:
    if depth > MAX_DEPTH:
        raise OreboundError(f"{label}: tables nest over {MAX_DEPTH} deep")
    lowered = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise OreboundError(f"{label}: {key!r:.60} is given twice, in different letter case")
        lowered[key.lower()] = (
            _lowered(value, label, depth + 1) if isinstance(value, dict) else value
        )
    return lowered


def _merged(base: Content, changes: Content) -> Content:
    """Tables merge key by key, and `false` takes a table out."""
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(base.get(key), dict) and value is False:
            del merged[key]
        elif isinstance(base.get(key), dict) and isinstance(value, dict):
            merged[key] = _merged(base[key], value)
        else:
            merged[key] = value
    return merged


def _first_mistake(error: ValidationError, kind: type[Arena]) -> str:
    # A misspelt key also leaves the right one missing: name the cause.
    mistake = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    parts = [part for part in mistake["loc"] if part != "[key]"]
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part:.60}" for part in parts)
    if mistake["type"] == "extra_forbidden":
        message = f"unknown key; the nearest is {nearest(str(parts[-1]), _keys_of(kind))!r}"
    elif mistake["type"] == "missing":
        message = "is missing"
    elif mistake["type"] == "value_error":
        message = str(mistake["ctx"]["error"])
    elif mistake["type"] in ("model_type", "dict_type"):
        message = f"should be a table, not {mistake['input']!r:.60}"
    else:
        rule = mistake["msg"].lower().removeprefix("input ").replace("tuple", "list")
        message = f"{rule} (it is {mistake['input']!r:.60})"
    return f"{key[1:]}: {message}" if key else message


def _keys_of(kind: type[Arena]) -> set[str]:
    schema = kind.model_json_schema()
    return {key for table in (schema, *schema["$defs"].values()) for key in table["properties"]}
