PYTHON ?= python3
BIN := .venv/bin
PYTEST := -m pytest --numprocesses auto --dist worksteal

.PHONY: run test test-slow test-browser test-late test-spark test-floors lint bench

run: .venv/app
	$(BIN)/lazypath app $(ARGS)

test: .venv/dev
	$(BIN)/python $(PYTEST) -m 'not slow and not browser' $(ARGS)

test-slow: .venv/dev
	$(BIN)/python $(PYTEST) -m 'slow and not browser' $(ARGS)

test-browser: .venv/dev
	$(BIN)/python $(PYTEST) -m browser $(ARGS)

# The browser tests, with every reply from the server a second late.
test-late: .venv/dev
	LAZYPATH_TEST_DELAY=1000 $(BIN)/python -m pytest tests/browser $(ARGS)

# The tests of databases on Spark in local mode. It needs Java 17, and 2 GB of memory for its driver.
test-spark: .venv/spark
	LAZYPATH_TEST_SPARK=1 PYTHONPATH=.venv/spark $(BIN)/python -m pytest tests/core/database -k spark $(ARGS)

# All the tests on the oldest version of each dependency that pyproject.toml allows.
test-floors: .venv/floors
	.venv/floors/bin/python $(PYTEST) $(ARGS)

lint: .venv/dev .venv/link
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=.venv/link $(BIN)/lint-imports

bench: .venv/bench
	$(BIN)/python -m benchmarks $(ARGS)

.venv/link: | $(BIN)/python
	mkdir $@
	ln -s ../.. $@/lazypath

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Lazypath needs Python 3.11 or later, and $(PYTHON) is %d.%d. Name a newer one, as in: make run PYTHON=python3.11" % sys.version_info[:2])'
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/app

# The second install adds the test tools at their newest, and leaves the floors in place.
.venv/floors: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $@
	$(BIN)/uv pip install --quiet --python $@ --resolution lowest-direct --editable .
	$(BIN)/uv pip install --quiet --python $@ --compile-bytecode --editable '.[dev]'

# In a folder of its own, so that it cannot change the version of any other package.
.venv/spark: .venv/dev
	$(BIN)/python -m pip install --quiet --upgrade --target $@ 'pyspark>=4,<4.1'
	touch $@

# Anchors asks for packages that only text and images need, and pysubgroup for an older NumPy than it needs.
.venv/bench: .venv/dev
	$(BIN)/python -m pip install --quiet --editable '.[bench]'
	$(BIN)/python -m pip install --quiet --no-deps anchor-exp lime pysubgroup
	touch $@
