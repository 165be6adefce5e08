"""Redrawing only what has changed."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from companion.geometry.shapes import EMPTY, Shape, merged

T = TypeVar("T")


class Workings:
    """The steps of one drawing, kept for the next, which mostly has the very same pieces."""

    def __init__(self, earlier: "Workings | None") -> None:
        self._earlier = earlier._steps if earlier else {}
        self._familiar = {id(shape) for inputs, _ in self._earlier.values() for shape in inputs}
        self._steps: dict[object, tuple[Sequence[Shape], Any]] = {}

    def do(self, step: Callable[..., T], *inputs: Any, settings: tuple[Any, ...] = ()) -> T:
        """`step(*inputs, *settings)`, unless it has been done."""
        key = (step, settings, *map(id, inputs))
        self._steps[key] = self._steps.get(key) or self._earlier.get(key) or (inputs, step(*inputs, *settings))
        done: T = self._steps[key][1]
        return done

    def merged(self, shapes: Sequence[Shape]) -> Shape:
        """Those that were there last time are merged apart, so that one that keeps moving costs one step."""
        shapes = [shape for shape in shapes if shape is not EMPTY]
        if len(shapes) < 2:
            return merged(shapes)
        key = (_union, (), *map(id, shapes))
        old = [shape for shape in shapes if id(shape) in self._familiar]
        if key not in self._steps and key not in self._earlier and 1 < len(old) < len(shapes):
            new = [shape for shape in shapes if id(shape) not in self._familiar]
            self._steps[key] = shapes, _union(self.do(_union, *old), *new)
        return self.do(_union, *shapes)


def _union(*shapes: Shape) -> Shape:
    return merged(shapes)
