import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

# The tests already run on every core, where the threads of NumPy and scikit-learn would only wait for each other.
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(name, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker("browser")


def pytest_collection_finish():
    # Otherwise each full garbage collection visits every object of the imported libraries again.
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public tables that the project may not ship."""
    folder = os.environ.get("LAZYPATH_TEST_DATA")
    if not folder:
        pytest.skip("LAZYPATH_TEST_DATA does not name the folder of public test tables")
    return Path(folder)
