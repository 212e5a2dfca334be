PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-vllm

demo: .venv/installed
	$(BIN)/mkb run ibm-granite/granite-4.0-350m --suite atlas_statement --languages en,de,zh --limit 100 --out out/demo

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest

# vLLM pins its own torch and more, so it gets its own environment.
test-vllm: .venv-vllm/installed
	.venv-vllm/bin/pytest tests_vllm

.venv-vllm/installed: pyproject.toml $(wildcard startup/*.*)
	$(PYTHON) -m venv .venv-vllm
	.venv-vllm/bin/python -m pip install --quiet --editable '.[vllm]' peft pytest
	touch $@

.venv/installed: pyproject.toml constraints.txt $(wildcard startup/*.*)
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
