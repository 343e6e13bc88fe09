"""Numba compilation of the inner loops.

The first run includes compilation. To keep it short, kernels allocate nothing, call no NumPy function, and take record
arrays in place of many plain ones.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np

KernelIndex = Any  # a NumPy or Python integer; Numba compiles once per type and per literal
RecordArray = Any  # NumPy's type hints do not describe record fields


def compile_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Decorate `function` to be compiled on first use, with the machine code cached on disk."""
    options = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no writable cache directory, as in a read-only container
        return cast(Function, numba.njit(**options)(function))


def allocate_records(count: int, **fields: type) -> RecordArray:
    """Return `count` zeroed records with `fields`, which a kernel accesses as attributes."""
    return np.zeros(count, np.dtype(list(fields.items()), align=True))
