import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public tables that the project may not ship."""
    folder = os.environ.get("LAZYPATH_TEST_DATA")
    if not folder:
        pytest.skip("LAZYPATH_TEST_DATA does not name the folder of public test tables")
    return Path(folder)
