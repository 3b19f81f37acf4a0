"""Finished folds, kept so that a stopped run can go on."""

import hashlib
import io
import zipfile
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from lazypath.core.costs import Costs, costs_to_toml
from lazypath.core.errors import InputError
from lazypath.core.files import replace_file

from .classifiers import Classifier
from .fold import Answers, FoldTask

FORMAT_VERSION = 1


class Finished(Protocol):
    """A dict will do."""

    def get(self, key: str, /) -> Answers | None: ...

    def __setitem__(self, key: str, answers: Answers, /) -> None: ...


def task_key(task: FoldTask) -> str:
    """A digest of everything that the fold's answers depend on."""
    problem, method = task.problem, task.method
    if isinstance(method, Classifier):
        # Unlike our methods, a pipeline may treat a column by its type.
        method = (method.digest, bool(method.refusal), list(map(str, problem.X.dtypes)))
    elif not isinstance(method, str):
        method = method.to_dict()
    settings = (_program(), problem.fingerprint, costs_to_toml(problem.costs or Costs()), method, task.seed)
    groups = b"" if problem.groups is None else problem.groups.tobytes()
    periods = b"" if problem.periods is None else problem.periods.tobytes()
    rows = problem.folds[task.fold].tobytes() + groups + periods
    return hashlib.sha256(repr(settings).encode() + rows).hexdigest()


@cache
def _program() -> str:
    """A digest of the code, so that a changed method never meets its old answers."""
    import sklearn

    digest = hashlib.sha256(f"{np.__version__} {sklearn.__version__}".encode())
    for path in sorted(Path(__file__).parent.parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class FoldFolder:
    """One .npz file of plain arrays for each fold. A file that cannot be read counts as not finished."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.found = 0
        self._used: set[Path] = set()

    def get(self, key: str) -> Answers | None:
        try:
            with self._path(key).open("rb") as file, np.load(file, allow_pickle=False) as stored:
                if stored["format_version"] != FORMAT_VERSION:
                    return None
                answers = Answers(**{field.name: stored[field.name][()] for field in fields(Answers)})
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None
        self.found += 1
        return answers

    def __setitem__(self, key: str, answers: Answers) -> None:
        packed = io.BytesIO()
        np.savez_compressed(packed, format_version=FORMAT_VERSION, **vars(answers))
        try:
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            replace_file(self._path(key), packed.getvalue())
        except OSError as error:
            raise InputError(f"Finished folds cannot be kept in {self.folder}: {error.strerror}.") from None

    def forget(self) -> None:
        """Delete the folds of this run, and no other's."""
        for path in self._used:
            path.unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        path = self.folder / f"{key}.npz"
        self._used.add(path)
        return path
