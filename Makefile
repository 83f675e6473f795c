# Every target makes its own .venv from plain python3.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
STUBS ?= sdk
# Those that need no server, but play thousands of matches.
LONG_TESTS := test_passes_the_kit or test_search_beats_greedy or test_properties.py

.PHONY: demo cluster quick test test-newest lint proto bench

demo: .venv/product
	$(BIN)/showring demo

cluster: .venv/tools
	$(BIN)/python -m rig.cluster

quick: lint
	$(BIN)/python -m pytest --numprocesses 2 --dist worksteal -k 'not ($(LONG_TESTS))' \
		tests/sdk tests/launcher tests/ladder/rating tests/ladder/tournaments

test: .venv/tools
	$(BIN)/python -m pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder

# The SDK with no extras, on another Python than .venv's: NEWEST, or else conda-forge's latest.
test-newest:
	$(if $(NEWEST),$(NEWEST) -m venv --clear .venv/newest,micromamba create --quiet --yes --prefix $(CURDIR)/.venv/newest --channel conda-forge python pip)
	.venv/newest/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt \
		--editable sdk hypothesis prometheus-client psutil pytest pytest-timeout
	.venv/newest/bin/python -m pytest --noconftest --hypothesis-profile ci -k 'not ($(LONG_TESTS))' tests/sdk \
		--ignore tests/sdk/learn --ignore tests/sdk/games/test_openspiel.py

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	@fresh=$$(mktemp -d) && trap 'rm -r $$fresh' EXIT && $(MAKE) --silent proto STUBS=$$fresh && \
		diff --recursive --exclude=__pycache__ --exclude=__init__.py $$fresh/showring/v1 sdk/showring/v1 || \
		{ echo "the stubs are stale: run make proto"; exit 1; }

# The .proto files are copied beside their stubs, so that an installed package can hand them out.
# protoc adds checks that the libraries are as new as itself. The stubs work with older ones, as test_installing.py
# shows, and an author's other packages may pin those. So the checks are cut out.
proto: .venv/tools
	PATH="$(CURDIR)/$(BIN):$$PATH" python -m grpc_tools.protoc --proto_path=proto --python_out=$(STUBS) \
		--grpc_python_out=$(STUBS) --mypy_out=quiet:$(STUBS) --mypy_grpc_out=quiet:$(STUBS) proto/showring/v1/*.proto
	sed --in-place -e '/import runtime_version/d' -e '/^_runtime_version.Validate/,/^)/d' \
		-e '/^GRPC_GENERATED_VERSION/,/^    )/d' $(STUBS)/showring/v1/*_pb2*.py
	cp proto/showring/v1/*.proto $(STUBS)/showring/v1/

# COMPRL is a Python that has comprl installed. Without one, that peer is left out.
bench: .venv/tools .venv/peers/installed
	$(BIN)/python -m benchmarks.speed $(if $(COMPRL),--comprl $(COMPRL))

.venv/peers/installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/python -m pip install --quiet --disable-pip-version-check --no-deps --requirement $<
	touch $@

.venv/product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/tools: .venv/product
	$(INSTALL) --editable '.[dev]'
	touch $@
