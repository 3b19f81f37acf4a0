"""Lazypath shows why a row got its label. The names here are those of `lazypath.core`."""

import lazy_loader

from lazypath import core

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs={"core": core.__all__})
