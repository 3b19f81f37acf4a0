"""A user's model from a file or a module. Loading one runs its code, so only a person at the machine may name it."""

import sys
import uuid
from dataclasses import dataclass, field
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import Any

import joblib

from lazypath.core.errors import InputError

from .boosters import load_booster
from .printing import users_code
from .user_model import described

_KINDS_OF_FILE = (
    "It must be a file that joblib or pickle wrote, or that LightGBM, XGBoost or CatBoost saved. "
)


@dataclass(frozen=True)
class NamedModel:
    """A `model` with the `name` under which it was loaded. One that a workspace only mentions is None."""

    name: str
    model: Any = field(default=None, compare=False, repr=False)
    # Tells two loads apart in a cache, since the file may have changed between them.
    load: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def title(self) -> str:
        """Without the folder, which others need not see."""
        return Path(self.name).name


def load_model(name: str) -> NamedModel:
    """`name` is a joblib or pickle file, a booster's own file, or module:attribute.

    Modules are also looked for in the current folder.
    """
    path = Path(name)
    module, _, attribute = name.rpartition(":")
    is_file = path.is_file()
    if not is_file and not all(each.isidentifier() for each in (*module.split("."), *attribute.split("."))):
        raise InputError(f"There is no model file '{name}'. Name a joblib file, or write module:attribute.")
    if is_file and path.suffix == ".py":
        raise InputError(f"Name the model inside '{name}' too, such as {path.stem}:model.")
    # A saved pipeline may also refer to the user's own modules.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        with users_code():
            model = (
                _from_file(path) if is_file else reduce(getattr, attribute.split("."), import_module(module))
            )
    except (Exception, SystemExit) as fault:
        lacking = isinstance(fault, ImportError | AttributeError)
        hint = _KINDS_OF_FILE if is_file and not lacking else ""
        raise InputError(
            f"The model '{name}' could not be loaded. {hint}It failed with {described(fault)}"
        ) from fault
    if model is None:
        raise InputError(f"'{name}' holds None, and not a model.")
    return NamedModel(name, model)


def _from_file(path: Path) -> Any:
    booster = load_booster(path)
    return joblib.load(path) if booster is None else booster
