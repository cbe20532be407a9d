PYTHON ?= python3
GEMINI_VERSION ?= 0.72.0
CLAUDE_VERSION ?= 2.1.358
CODEX_VERSION ?= 0.177.3
KILO_VERSION ?= 7.7.9
ANTIGRAVITY_VERSION ?= 0.1.22
COPILOT_VERSION ?= 1.0.102
OPENCODE_VERSION ?= 1.19.5
QWEN_VERSION ?= 0.24.4
BIN := .venv/bin
AGENTS := .agents/$(GEMINI_VERSION)-$(CLAUDE_VERSION)-$(CODEX_VERSION)-$(KILO_VERSION)
MODELS := .venv/models

.PHONY: demo test test-quick test-all lint test-agents test-model test-windows bench fuzz screenshots wheel

demo: .venv/app
	$(BIN)/memdeck --demo

test: .venv/dev
	$(BIN)/pytest -q -n auto

test-quick: .venv/dev
	$(BIN)/pytest -q -n auto -m 'not agents and not model and not hypothesis' --ignore tests/tui --ignore tests/conformance

test-all:
	.ci/install git tmux npm wine bwrap
	$(MAKE) lint test test-agents test-model test-windows

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src

test-agents: $(AGENTS)/antigravity/$(ANTIGRAVITY_VERSION) $(AGENTS)/copilot/$(COPILOT_VERSION)
test-agents: $(AGENTS)/opencode/$(OPENCODE_VERSION) $(AGENTS)/qwen/$(QWEN_VERSION)
test-agents: .venv/dev $(AGENTS)/installed
	MEMDECK_TEST_AGENTS=$(abspath $(AGENTS)) $(BIN)/pytest -q -n 2 -m agents --timeout 1200

test-model: $(MODELS)/downloaded
	MEMDECK_TEST_MODELS=$(abspath $(MODELS)) $(BIN)/pytest -q -m 'not agents' tests/features/meaning

test-windows: .venv/dev
	$(BIN)/python tests/wine/run_in_wine.py

bench: $(MODELS)/downloaded
	$(BIN)/python bench/run.py --models $(MODELS)

fuzz: .venv/dev
	$(BIN)/pytest -q -n auto --timeout 7200 --hypothesis-profile=fuzz -m hypothesis -k "not Session"

screenshots: .venv/dev
	PYTHONPATH=tests $(BIN)/python screenshots/make.py

wheel: .venv/dev
	rm -rf dist
	$(BIN)/python -m build
	$(PYTHON) -m venv dist/try
	dist/try/bin/pip install --quiet dist/*.whl
	dist/try/bin/memdeck --version
	rm -rf dist/try

.venv/app: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: .venv/app
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

.venv/meaning: .venv/dev
	$(BIN)/pip install --quiet --editable '.[meaning]'
	touch $@

$(MODELS)/downloaded: .venv/meaning src/memdeck/_features/meaning/model.py
	HF_HUB_CACHE=$(abspath $(MODELS)) XDG_CONFIG_HOME=$(abspath $(MODELS)) XDG_STATE_HOME=$(abspath $(MODELS)) \
		$(BIN)/memdeck setup model --yes
	touch $@

$(AGENTS)/installed:
	npm install --prefix $(AGENTS)/gemini --ignore-scripts @google/gemini-cli@$(GEMINI_VERSION)
	npm install --prefix $(AGENTS)/claude @anthropic-ai/claude-code@$(CLAUDE_VERSION)
	npm install --prefix $(AGENTS)/codex --ignore-scripts @openai/codex@$(CODEX_VERSION)
	npm install --prefix $(AGENTS)/kilo --ignore-scripts @kilocode/cli-$$(node -p 'process.platform + "-" + process.arch')@$(KILO_VERSION)
	touch $@

$(AGENTS)/antigravity/$(ANTIGRAVITY_VERSION):
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet google-antigravity==$(@F)
	touch $@

$(AGENTS)/copilot/$(COPILOT_VERSION):
	rm -rf $(@D)
	npm install --prefix $(@D) --ignore-scripts @github/copilot@$(@F)
	touch $@

$(AGENTS)/opencode/$(OPENCODE_VERSION):
	rm -rf $(@D)
	npm install --prefix $(@D) --ignore-scripts opencode-$$(node -p 'process.platform + "-" + process.arch')@$(@F)
	touch $@

$(AGENTS)/qwen/$(QWEN_VERSION):
	rm -rf $(@D)
	npm install --prefix $(@D) --ignore-scripts @qwen-code/qwen-code@$(@F)
	touch $@
