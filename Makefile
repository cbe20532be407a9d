PYTHON ?= python3
GEMINI_VERSION ?= 0.72.0
CLAUDE_VERSION ?= 2.1.358
CODEX_VERSION ?= 0.177.3
KILO_VERSION ?= 7.7.9
BIN := .venv/bin
AGENTS := .agents/$(GEMINI_VERSION)-$(CLAUDE_VERSION)-$(CODEX_VERSION)-$(KILO_VERSION)

.PHONY: demo test lint test-agents test-windows bench fuzz screenshots

demo: .venv/app
	$(BIN)/memdeck --demo

test: .venv/dev
	$(BIN)/pytest -q -n auto

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src

test-agents: .venv/dev $(AGENTS)/installed
	MEMDECK_TEST_AGENTS=$(abspath $(AGENTS)) $(BIN)/pytest -q -n 2 -m agents

test-windows: .venv/dev
	$(BIN)/python tests/wine/run_in_wine.py

bench: .venv/app
	$(BIN)/python bench/run.py

fuzz: .venv/dev
	$(BIN)/pytest -q -n auto --hypothesis-profile=fuzz -m hypothesis -k "not Session"

screenshots: .venv/dev
	PYTHONPATH=tests $(BIN)/python screenshots/make.py

.venv/app: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: .venv/app
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

$(AGENTS)/installed:
	npm install --prefix $(AGENTS)/gemini --ignore-scripts @google/gemini-cli@$(GEMINI_VERSION)
	npm install --prefix $(AGENTS)/claude @anthropic-ai/claude-code@$(CLAUDE_VERSION)
	npm install --prefix $(AGENTS)/codex --ignore-scripts @openai/codex@$(CODEX_VERSION)
	npm install --prefix $(AGENTS)/kilo --ignore-scripts @kilocode/cli-$$(node -p 'process.platform + "-" + process.arch')@$(KILO_VERSION)
	touch $@
