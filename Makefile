PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmarks

demo: .venv/example.installed
	rm -rf build/demo
	$(BIN)/purport init build/demo
	$(BIN)/purport train build/demo -o build/demo/model
	printf '%s\n' "play nora veil in the kitchen" "any nice concerts in nice tomorrow" \
		"set a timer for an hour and a half" "play some music in the gazebo" \
		| $(BIN)/purport parse build/demo/model --readable

test: .venv/dev.installed
	$(BIN)/pytest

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
