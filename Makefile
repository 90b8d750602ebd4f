PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test lint bench requirements

run: $(INSTALLED)
	$(BIN)/siteaudit serve $(if $(PORT),--port $(PORT))

test: $(INSTALLED)
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@# Views, commands and jobs open no session, and one module changes an audit's state.
	! grep -rnE --include='*.py' '\.(read|write)\(\)' audit/web audit/cli audit/jobs
	! grep -rnE --include='*.py' --exclude=states.py 'audit\.state(,[^(]*)? = |update\(Audit\).*state=|values\(.*state=State' audit

bench: $(INSTALLED)
	$(BIN)/python -m tests.benchmarks $(ROWS)

# Needs uv. Run it after changing the dependencies in pyproject.toml.
requirements:
	uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.txt
	echo "-e ." >> requirements.txt

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt
	touch $@
