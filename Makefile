PYTHON ?= python3
READY := .venv/.ready
NODE_SDKS := tests/end_to_end/proof/node_modules/.ready
REAL_MODEL := build/real-model
LLAMA_SERVER ?= llama-server
GGUF ?= $(REAL_MODEL)/model.gguf
PYTEST := .venv/bin/python -m pytest -q -n auto --dist worksteal
SLOW_TESTS := tests/end_to_end tests/app/ui/test_moving.py tests/programs/test_runs.py tests/properties

.PHONY: run test test-slow test-real-model lint benchmarks screenshots

# Opens the demo, or with REPO=path a project of your own.
run: $(READY)
	@repo="$$REPO"; case "$$repo" in "~"|"~/"*) repo="$$HOME$${repo#\~}";; esac; \
	if [ -n "$$repo" ]; then .venv/bin/modelbump fix -- "$$repo"; else .venv/bin/modelbump demo; fi

test: $(READY)
	$(PYTEST) $(addprefix --ignore=,$(SLOW_TESTS))

# Runs the programs that were fixed, and the command in real terminals, in the GitHub Action and under faults.
test-slow: $(READY) $(NODE_SDKS)
	$(PYTEST) $(SLOW_TESTS)

# Runs `compare` against llama.cpp, which you install. It is no part of CI, since it downloads a model of 270 MB.
test-real-model: $(READY) $(GGUF)
	@command -v "$(LLAMA_SERVER)" >/dev/null || { echo "Install llama.cpp, or name its server with LLAMA_SERVER=path."; exit 1; }
	LLAMA_SERVER="$(LLAMA_SERVER)" GGUF="$(GGUF)" .venv/bin/python -m pytest -q -s tests/real_model/check_llama_cpp.py

$(REAL_MODEL)/model.gguf:
	$(PYTHON) -m venv $(REAL_MODEL)/venv
	$(REAL_MODEL)/venv/bin/python -m pip install --quiet --disable-pip-version-check gguf==0.19.0 huggingface_hub
	HF_HUB_DISABLE_TELEMETRY=1 $(REAL_MODEL)/venv/bin/python tests/real_model/make_model.py $@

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
