PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
WITH_TOOLS := .venv/installed-dev
COMPILE := uv pip compile -q pyproject.toml --universal --python-version 3.11 --no-header --no-annotate

.PHONY: run install test lint bench requirements

run: $(INSTALLED)
	$(BIN)/siteaudit serve $(if $(PORT),--port $(PORT))

install: $(INSTALLED)

test: $(WITH_TOOLS)
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: $(WITH_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@# Views, commands and jobs open no session, and one module changes an audit's state.
	! grep -rnE --include='*.py' '\.(read|write)\(\)' audit/web audit/cli audit/jobs
	! grep -rnE --include='*.py' --exclude=states.py 'audit\.state(,[^(]*)? = |update\(Audit\).*state=|values\(.*state=State' audit

bench: $(WITH_TOOLS)
	$(BIN)/python -m tests.benchmarks $(ROWS)

# Needs uv. Run it after changing the dependencies in pyproject.toml.
requirements:
	$(COMPILE) --all-extras -o requirements-dev.txt
	$(COMPILE) --extra pdf --constraint requirements-dev.txt -o requirements.txt
	echo "-e ." | tee -a requirements.txt >> requirements-dev.txt

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt
	touch $@

$(WITH_TOOLS): requirements-dev.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $(INSTALLED) $@
