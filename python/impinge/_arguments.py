"""Reads arguments. Whatever is wrong with one raises a ValueError that names it."""

import math
from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

T = TypeVar("T")


def as_floats(value: ArrayLike, name: str) -> NDArray[np.float64]:
    try:
        if value is None or np.iscomplexobj(value):
            raise TypeError("they are missing or complex")
        return np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from None


def as_vectors(vectors: ArrayLike, name: str) -> NDArray[np.float64]:
    array = as_floats(vectors, name)
    if array.shape[-1:] != (3,):
        raise ValueError(f"{name} must have the shape (..., 3), not {array.shape}")
    return array


def as_number(value: float, name: str) -> float:
    try:
        if math.isfinite(value):
            return float(value)
    except (TypeError, OverflowError):
        pass
    raise ValueError(f"{name} must be a finite number")


def as_list(items: Iterable[T], name: str) -> list[T]:
    try:
        each = iter(items)
    except TypeError:
        raise ValueError(f"{name} must be a list, not {type(items).__name__}") from None
    return list(each)


def require(value: object, kind: type, name: str) -> None:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be a {kind.__module__}.{kind.__name__}, not {type(value).__name__}")
