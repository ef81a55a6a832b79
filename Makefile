PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-wheel check bench install

# The report on the bundled sample.
demo: .venv/.installed
	@$(BIN)/passflow analyze "graph partition" --sample

test: .venv/.installed-dev
	$(BIN)/pytest -q -n 2

# make test-wheel PYPTO_PYTHON=python/with/pypto-0.2.0 PYPTO_REPO=path/to/pypto; else all is skipped.
test-wheel: .venv/.installed-dev
	$(BIN)/pytest -q tests/wheel

# Lint, format, types and import layers.
check: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# make bench REPO=path/to/pypto
bench: .venv/.installed-dev
	$(BIN)/python -m tests.benchmarks.run "$(REPO)"

install: .venv/.installed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q analyzer
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	$(BIN)/python -m compileall -q analyzer
	@touch $@ .venv/.installed
