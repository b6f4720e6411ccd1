PYTHON ?= python3
BIN := .venv/bin
# Flags for `cardpit up`: make run ARGS="--port 8080"
ARGS ?=
PYTEST := $(BIN)/pytest -n auto
WITH_POSTGRES := $(BIN)/python -m tests.e2e.servers
# SQLite has one writer at a time, so a missing lock or a deadlock shows only on PostgreSQL.
TEST_LOCKS := $(WITH_POSTGRES) $(PYTEST) -m transactional tests/arena tests/workers

# Without cached bytecode, each of the tests' many processes would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow test-all test-postgres test-faults test-image bench lint stubs lock

run: .venv/.run
	@scripts/system-packages run
	@exec $(BIN)/cardpit up --demo $(ARGS)

test: .venv/.dev
	@scripts/system-packages test
	$(PYTEST)
	$(TEST_LOCKS)

test-slow: .venv/.dev
	@scripts/system-packages test
	$(PYTEST) --dist=loadgroup --all -m "slow and not very_slow"

test-all: .venv/.dev
	@scripts/system-packages test
	$(PYTEST) --all
	$(TEST_LOCKS) --all

test-postgres: .venv/.dev
	@scripts/system-packages test
	$(WITH_POSTGRES) $(PYTEST)

# It needs root. Fewer faults: make test-faults CARDPIT_TEST_FAULTS=40
test-faults: .venv/.dev
	@scripts/system-packages test
	$(BIN)/pytest --all -s tests/e2e/cluster/test_faults.py -k hundreds

# Builds deploy/Dockerfile and plays in it. docs/operating.md has its settings.
test-image: .venv/.dev
	$(BIN)/pytest -v tests/deploy/built_image.py

# Parts of it: make bench ARGS="engine clone"
bench: .venv/.bench
	@scripts/system-packages test
	@umask 022 && $(BIN)/python -m compileall -q engine sdk workers
	$(BIN)/python -m benchmarks.speed $(ARGS)

lint: .venv/.dev
	scripts/lint

stubs: .venv/.dev
	scripts/stubs

# Pins what pyproject.toml asks for. Needs uv.
lock:
	uv pip compile -q pyproject.toml --no-annotate --custom-compile-command "make lock" -o requirements.txt
	uv pip compile -q --group dev -c requirements.txt --no-annotate --custom-compile-command "make lock" -o requirements-dev.txt

.venv/.run: requirements.txt pyproject.toml
	@PYTHON=$(PYTHON) scripts/system-packages venv
	@echo "Installing Cardpit into .venv, which takes a minute."
	@test -x $(BIN)/pip || $(PYTHON) -m venv --clear .venv
	@# Bots run as another user, and have to read what is installed.
	@umask 022 && $(BIN)/pip install --quiet --requirement requirements.txt --editable .
	@umask 022 && $(BIN)/python -m compileall -q engine sdk
	@touch $@

.venv/.dev: .venv/.run requirements-dev.txt
	@umask 022 && $(BIN)/pip install --quiet --no-compile --requirement requirements-dev.txt
	@touch $@

.venv/.bench: .venv/.dev requirements-bench.txt
	@umask 022 && $(BIN)/pip install --quiet --no-deps --requirement requirements-bench.txt
	@touch $@
