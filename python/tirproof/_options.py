"""Keyword arguments, as the options of the command line. The library judges their values."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

from ._library import Job

Layout = Mapping[str, str | Sequence[str]]
"""By parameter, the text of one index map or of several."""


class Options(TypedDict, total=False):
    """What every check takes."""

    assume: str | Sequence[str]
    sizes: Mapping[str, int]
    method: Literal["run", "proof"] | None
    timeout: float
    seed: int
    function: str | None
    unfinished: bool
    intrinsics: str | PathLike[str] | None


def _one_or_more(given: Any) -> Sequence[Any]:
    return [given] if isinstance(given, str | PathLike) or callable(given) else given


def _layout_settings(layout: Any) -> Iterator[tuple[str, str]]:
    if not isinstance(layout, Mapping):
        raise TypeError(
            f"layout must be a mapping, as {{'A': 'lambda i, j: (j, i)'}}, not {type(layout).__name__}"
        )
    for parameter, maps in layout.items():
        for text in _one_or_more(maps):
            if not isinstance(text, str):
                raise TypeError(f"the layout of {parameter} must be text, as 'lambda i, j: (j, i)'")
            yield "layout", f"{parameter}={text}"


def settings(
    options: Mapping[str, Any], known: type = Options, /, **own: object
) -> Iterator[tuple[str, str | None]]:
    """Of the user's `options`, which the TypedDict `known` lists, and those that only one command has."""
    for name in options:
        if name not in known.__annotations__:
            raise TypeError(f"unexpected option {name!r}; there are {', '.join(known.__annotations__)}")
    for name, value in {**options, **own}.items():
        if value is None or value is False:
            continue
        if name == "sizes":
            if not isinstance(value, Mapping):
                raise TypeError(f"sizes must be a mapping, as {{'n': 5}}, not {type(value).__name__}")
            yield from (("size", f"{size}={number}") for size, number in value.items())
        elif name in ("assume", "merge"):
            yield from ((name, str(one)) for one in _one_or_more(value))
        elif name == "layout":
            yield from _layout_settings(value)
        else:
            yield name.replace("_", "-"), None if value is True else str(value)


def validate(options: Options) -> None:
    """For options that are used only much later."""
    Job(settings(options))
