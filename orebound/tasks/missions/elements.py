"""Strict readers for the parts of a mission. Each raises ValueError with what it refuses."""

from collections.abc import Callable, Container
from typing import Any
from xml.etree.ElementTree import Element

NO_TIME_LIMIT = 2**31 - 1
Keys = dict[str, Any]  # some dotted keys of a task, or fields of a scene
Reader = Callable[[Element], Keys]


def check_attributes(element: Element, *free: str, **fixed: str) -> None:
    """Refuses any attribute but the free ones and the fixed ones at their one value."""
    for name, value in element.attrib.items():
        if name not in free and "{" not in name and fixed.get(name) != value.strip():
            raise ValueError(f"{name}={value[:40]!r}")


def children_of(element: Element, *tags: str) -> list[Element]:
    for child in element:
        if child.tag not in tags:
            raise ValueError(child.tag)
    return list(element)


def only_child(element: Element, tag: str) -> Element:
    if len(children := children_of(element, tag)) != 1:
        raise ValueError(f"other than one {tag}")
    return children[0]


def text_of(element: Element) -> str:
    return (element.text or "").strip()


def truth(text: str) -> bool:
    if text not in ("true", "false", "1", "0"):
        raise ValueError(f"{text[:40]!r} is neither true nor false")
    return text in ("true", "1")


def whole(text: str | None, low: int = 0, high: int = NO_TIME_LIMIT) -> int:
    number = float(text or "nan")
    if not (low <= number <= high and number.is_integer()):
        raise ValueError(f"{text!r:.40} is not a whole number from {low} to {high}")
    return int(number)


def type_of(element: Element, known: Container[str], *free: str, **fixed: str) -> str:
    """The item, block or mob that it names. It may have these attributes too."""
    check_attributes(element, "type", *free, **fixed)
    children_of(element)
    if (name := element.get("type", "")) not in known:
        raise ValueError(f"{element.tag} of {name[:40]!r}")
    return name
