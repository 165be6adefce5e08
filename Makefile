# Each target sets up what it needs in .venv and node_modules.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
FOUNDRY := client-demo/foundry-module
DETOUR := benchmarks/detour
HAVE_NODE := $(shell command -v npm)
# As an ordinary install has it. Python may have been told not to write any, and then each process compiles the source.
BYTECODE := $(BIN)/python -m compileall -q companion protocol benchmarks

.PHONY: run test compile lint lint-python lint-js bench schema

# make run ARGS="map.dd2vtt --host 0.0.0.0"
run: $(VENV)/run.installed
	$(BIN)/companion serve $(ARGS)

test:
	@$(MAKE) --no-print-directory --jobs 3 lint compile
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile --no-loadscope-reorder $(ARGS)

compile: $(VENV)/test.installed
	$(BYTECODE)
	$(BIN)/python -c "import companion.geometry as geometry; geometry.warm_up()"

lint: lint-python lint-js

lint-python: $(VENV)/test.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python -m protocol.schema --check

ifneq ($(HAVE_NODE)$(filter true,$(CI)),)
lint-js: node_modules/.package-lock.json $(FOUNDRY)/node_modules/.package-lock.json
	npx --no -- biome ci --error-on-warnings
	npx --no -- tsc
	npm run --silent --prefix $(FOUNDRY) check
else
lint-js:
	@echo "Node.js is not installed, so the JavaScript is not checked."
endif

bench: $(VENV)/bench.installed $(DETOUR)/node_modules/.package-lock.json
	$(BYTECODE)
	$(BIN)/python -m benchmarks $(ARGS)

# Regenerates the AsyncAPI document, the TypeScript types and the protocol reference.
schema: $(VENV)/run.installed
	$(BIN)/python -m protocol.schema

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/%.installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(if $(filter run,$*),,[$*])"
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

%/node_modules/.package-lock.json: %/package-lock.json
	npm ci --prefix $* --ignore-scripts --no-audit --no-fund
