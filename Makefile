ENV ?= .conda
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) $(MAMBA_EXE) $(CONDA_EXE))
BIN := $(ENV)/bin
READY := $(ENV)/.ready

.PHONY: env demo test quick lint

env: $(READY)

demo: env
	$(BIN)/bioage demo --out demo-report

test: env
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

# Without the tests that train a stack, run Quarto or simulate at length.
quick: env
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile -m "not slow"

lint: env
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The three tools disagree on `env update`, but all take `create` and `install` with a package list.
PACKAGES = $(shell sed -n '/^dependencies:/,$$s/^  - \([^ :]*\)\( .*\)\{0,1\}$$/\1/p' environment.yml)
# The boosters' macOS wheels bring no OpenMP.
PACKAGES += $(if $(filter Darwin,$(shell uname)),llvm-openmp)

$(ENV)/.packages: environment.yml
	@test -n "$(CONDA)" || { echo "bioage needs micromamba, mamba or conda to install Python and Quarto." \
	  "Get one from https://conda-forge.org/download/ and run make again." >&2; exit 1; }
	"$(CONDA)" $(if $(wildcard $(ENV)/conda-meta),install,create) --yes --prefix "$(abspath $(ENV))" \
	  --override-channels --channel conda-forge $(PACKAGES)
	@touch $@

$(READY): $(ENV)/.packages pyproject.toml
	$(BIN)/python -m pip install --editable ".[dev,cluster,tensorflow]"
	@touch $@
