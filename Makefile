PYTHON ?= python3
READY := .venv/.ready
NODE_SDKS := tests/end_to_end/proof/node_modules/.ready
PYTEST := .venv/bin/python -m pytest -q -n auto --dist worksteal
SLOW_TESTS := tests/end_to_end tests/app/ui/test_moving.py tests/programs/test_runs.py tests/properties

.PHONY: run test test-slow lint benchmarks screenshots

# Opens the demo, or with REPO=path a project of your own.
run: $(READY)
	@repo="$$REPO"; case "$$repo" in "~"|"~/"*) repo="$$HOME$${repo#\~}";; esac; \
	if [ -n "$$repo" ]; then .venv/bin/modelbump fix -- "$$repo"; else .venv/bin/modelbump demo; fi

test: $(READY)
	$(PYTEST) $(addprefix --ignore=,$(SLOW_TESTS))

# Runs the programs that were fixed, and the command in real terminals, in the GitHub Action and under faults.
test-slow: $(READY) $(NODE_SDKS)
	$(PYTEST) $(SLOW_TESTS)

lint: $(READY)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

benchmarks: $(READY)
	.venv/bin/python -m benchmarks

screenshots: $(READY)
	.venv/bin/python screenshots/generate.py

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("ModelBump needs Python 3.11 or later. Name one with: make PYTHON=python3.11")'
	@.venv/bin/python -m pip --version >/dev/null 2>&1 || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	@touch $@

# The proof's Node programs are skipped without these, so a missing or failing npm stops nothing.
$(NODE_SDKS): tests/end_to_end/proof/package.json
	@if command -v npm >/dev/null 2>&1 && (cd $(<D) && npm install --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error); \
	then touch $@; else echo "The Node SDKs were not installed: tests that need them are skipped."; fi
