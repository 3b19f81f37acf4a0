"""Lazypath's library: lazy decision trees that say why a row got its label."""

import lazy_loader

from . import display

# The stub file lists the names. Each is imported on first use, so `lazypath --help` does not wait for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

display.install()
