PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo kernels test test-home-assistant lint benchmarks

demo: .venv/example.installed
	rm -rf build/demo
	$(BIN)/purport init build/demo
	$(BIN)/purport train build/demo -o build/demo/model
	printf '%s\n' "play nora veil in the kitchen" "any nice concerts in nice tomorrow" \
		"set a timer for an hour and a half" "play some music in the gazebo" \
		| $(BIN)/purport parse build/demo/model --readable

kernels: .venv/dev.installed
	$(BIN)/python scripts/prebuild.py

test: .venv/dev.installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Home Assistant needs Python 3.14, and about 1 GB.
HOME_ASSISTANT_PYTHON ?= build/home-assistant/bin/python
export HOME_ASSISTANT_PYTHON

test-home-assistant: .venv/dev.installed $(HOME_ASSISTANT_PYTHON)
	$(BIN)/pytest tests/home_assistant/live.py

build/home-assistant/bin/python: | benchmarks/home_assistant/instance/requirements.txt
	python3.14 -m venv --clear build/home-assistant
	build/home-assistant/bin/pip install --quiet --requirement $| || (rm -r build/home-assistant; false)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/dev.installed
	$(BIN)/python -m benchmarks $(DATA) $(ONLY)

.venv/%.installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
