"""Fourier and cosine analysis of images, frame stacks and volumes, on the CPU or an NVIDIA GPU.

Each command of `fscope` is a function here, and each of its options a keyword:

    image = fs.read("lattice.dm4")
    clean = fs.filter(image, low_pass="4px")
    period = fs.peaks(image, count=6)["peaks"][0]["period"]
"""
from . import commands
from ._arrays import Array
from ._files import calibrated, free_memory, read, show, write
from ._native import Error, Notice
from ._recipe import Recipe
from ._scipy_backend import scipy_backend
from .commands import *  # noqa: F401, F403

__version__ = commands.VERSION
__all__ = ["Array", "Error", "Notice", "Recipe", "calibrated", "free_memory", "read", "scipy_backend", "show",
           "write"]
__all__ += commands.__all__
