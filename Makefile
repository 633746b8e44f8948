# Every target sets up what it needs, in a virtual environment inside the checkout.
PYTHON ?= python3
# Two of the peers need Python 3.13. With an older one, the benchmarks name them as skipped.
BENCH_PYTHON ?= $(shell for python in python3.13 $$HOME/.pyenv/versions/3.13*/bin/python $(PYTHON); \
	do $$python -c "" 2>/dev/null && echo $$python && break; done)

# Packages are installed uncompiled, and the tests start many interpreters.
unexport PYTHONDONTWRITEBYTECODE

# For everyday work: a quick build, which the Rust tests share.
# `BUILD=edit` is an incremental one, and `BUILD=release` the wheel that `pip install .` builds.
BUILD ?= dev
INSTALLED := .venv/installed-$(BUILD)

BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses auto --dist worksteal
# With the bindings, dependencies have the features that they had in the quick build. cargo would
# look in MAKEFLAGS for a job server that is closed to it.
CARGO_TEST := MAKEFLAGS= cargo test --locked --workspace --quiet
CONDA := micromamba create --quiet --yes --channel conda-forge
SOURCES := Cargo.toml Cargo.lock pyproject.toml \
	$(shell find src python -type f -not -name '*.pyc' -not -name '*.so')

.PHONY: demo check test test-rust test-python test-slow test-arm lint lint-workflows lint-systems docs wheel profile bench fuzz clean
.PRECIOUS: .venv/built-%

demo: $(INSTALLED)
	@$(BIN)/python examples/demo.py

# `make check TESTS="tests/chess -k epd"` runs some of the Python tests.
TESTS ?= --ignore tests/view/test_browser.py --ignore tests/view/test_jupyter.py
check: $(INSTALLED) .venv/group-test
	$(PYTEST) --quiet $(TESTS)

# Side by side, each fills the cores that the other leaves idle.
test: $(INSTALLED)
	$(MAKE) --no-print-directory --jobs 2 test-rust test-python

# Each second pass takes the path of processors without AVX2 and BMI2.
test-rust:
	$(CARGO_TEST)
	PIECEWORKS_PORTABLE=1 $(CARGO_TEST)

test-python: $(INSTALLED) .venv/group-test
	$(PYTEST) --quiet
	PIECEWORKS_PORTABLE=1 $(PYTEST) --quiet tests/chess tests/pgn/test_reading.py tests/ml/test_encode.py

test-slow: .venv/installed-release .venv/group-test .venv/group-slow
	$(BIN)/pytest -m slow

test-arm: .venv/group-wheel
	tools/test_arm.sh

lint: $(INSTALLED) .venv/group-test
	cargo fmt --check --all
	for crate in fuzz benches/native tools/expert; do cargo fmt --check --manifest-path $$crate/Cargo.toml || exit; done
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	cargo clippy --locked --manifest-path benches/native/Cargo.toml --target-dir target -- -D warnings
	cargo clippy --locked --manifest-path tools/expert/Cargo.toml --target-dir target -- -D warnings
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest pieceworks --allowlist .ci/stubtest.txt

lint-workflows: $(if $(shell command -v actionlint),,.venv/actionlint/bin/actionlint)
	PATH="$(CURDIR)/.venv/actionlint/bin:$$PATH" actionlint .github/workflows/*.yml

# Type-checks every crate for Windows and macOS, with a toolchain of its own that has both targets.
# zstd's C is left unbuilt, which takes their compilers.
SYSTEMS := x86_64-pc-windows-msvc aarch64-apple-darwin
lint-systems: .venv/cross/bin/cargo
	PATH="$(CURDIR)/.venv/cross/bin:$$PATH" PYO3_NO_PYTHON=1 RUSTFLAGS="-D warnings" \
		cargo check --locked --workspace --target-dir target/cross \
		$(foreach system,$(SYSTEMS),--target $(system) --config 'target.$(system).zstd.rustc-link-lib=["zstd"]')

docs: $(INSTALLED) .venv/group-docs
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict
	@echo "The manual is at site/index.html"

# A wheel for others, in wheelhouse/. On Linux, zig links it against glibc 2.17, and maturin checks
# its symbols against the tag. `make wheel PGO=1` optimises it by a profile of tools/train.py.
wheel: .venv/group-wheel $(if $(PGO),profile)
	rm -rf wheelhouse
	$(if $(PGO),RUSTFLAGS="$$RUSTFLAGS -Cprofile-use=$(PROFILE)/merged.profdata") \
		$(BUILD_WHEEL) --out wheelhouse $(if $(IS_LINUX),--auditwheel check)

# Both builds name their target and go through zig, or their symbols would differ, and the profile
# silently fit nothing. zstd is kept out of it, since a C compiler's profiles need not be in the
# format of rustc's.
IS_LINUX := $(filter Linux,$(shell uname))
BUILD_WHEEL = PATH="$(CURDIR)/$(BIN):$$PATH" CFLAGS="$$CFLAGS -fno-profile-generate -fno-profile-use" \
	maturin build --profile wheel --locked --target $$(rustc --print host-tuple) --target-dir target/wheel \
	$(if $(IS_LINUX),--zig --compatibility manylinux2014)
PROFILE := $(CURDIR)/target/profile

# zig cannot link an instrumented build, so cc does, and this is not left to maturin's own --pgo.
profile: .venv/group-wheel .venv/profdata
	rm -rf "$(PROFILE)"
	RUSTFLAGS="$$RUSTFLAGS -Cprofile-generate=$(PROFILE)/raw -Clinker=cc" \
		$(BUILD_WHEEL) --out "$(PROFILE)" --auditwheel skip
	$(BIN)/pip install --quiet --target "$(PROFILE)/site" "$(PROFILE)"/*.whl
	PYTHONPATH="$(PROFILE)/site" $(BIN)/python tools/train.py
	PATH="$$(rustc --print target-libdir)/../bin:.venv/llvm/bin" \
		llvm-profdata merge --output "$(PROFILE)/merged.profdata" "$(PROFILE)/raw"

# `make bench AREAS="perft pgn"` runs some of them, and `WHEEL=wheelhouse/*.whl` measures that one.
bench: $(if $(WHEEL),,.venv/built-release) .venv-bench/peers
	.venv-bench/bin/pip install --quiet --force-reinstall --no-deps $(or $(WHEEL),dist/release/*.whl)
	.venv-bench/bin/python benches/run.py $(AREAS)

SECONDS_EACH ?= 600
fuzz: $(INSTALLED)
	for target in $$(ls fuzz/src/bin | sed s/.rs$$//); do fuzz/run.sh $$target $(SECONDS_EACH) || exit; done
	$(BIN)/python fuzz/pickles.py $(SECONDS_EACH)

clean:
	rm -rf .venv .venv-bench .venv-lowest .venv-torch dist wheelhouse site target fuzz/target benches/native/target

$(BIN)/maturin:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile 'maturin>=1.9.4,<2'

.venv/built-%: $(BIN)/maturin $(SOURCES)
	rm -rf dist/$*
	$(BIN)/maturin build --profile $* --locked --interpreter $(BIN)/python \
		--compression-method stored --out dist/$*
	touch $@

.venv/installed-%: .venv/built-%
	rm -f .venv/installed-*
	$(BIN)/pip install --quiet --no-compile --force-reinstall --no-deps dist/$*/*.whl
	$(BIN)/pip install --quiet --no-compile dist/$*/*.whl
	touch $@

.venv/group-%: $(BIN)/maturin pyproject.toml
	$(BIN)/pip install --quiet 'pip>=25.1'
	$(BIN)/pip install --quiet --no-compile --group $*
	touch $@

# llvm-profdata must be of the same LLVM as rustc.
.venv/profdata: | $(BIN)/maturin
	if test -x "$$(rustc --print target-libdir)/../bin/llvm-profdata"; then :; \
	elif command -v micromamba >/dev/null; then \
		$(CONDA) --prefix "$(CURDIR)/.venv/llvm" "llvm-tools=$$(rustc -vV | sed -n 's/^LLVM version: //p')"; \
	else rustup component add llvm-tools; fi
	touch $@

.venv/actionlint/bin/actionlint: | $(BIN)/maturin
	$(CONDA) --prefix "$(CURDIR)/.venv/actionlint" actionlint shellcheck

.venv/cross/bin/cargo: | $(BIN)/maturin
	$(CONDA) --no-deps --prefix "$(CURDIR)/.venv/cross" \
		$(patsubst %,%=1.96.0,rust $(addprefix rust-std-,$(shell rustc --print host-tuple) $(SYSTEMS)))

.venv-bench/peers: benches/peers.txt
	$(BENCH_PYTHON) -m venv .venv-bench
	grep -v '^#' $< | while read -r peer; do \
		.venv-bench/bin/pip install --quiet "$$peer" || echo "could not install $$peer"; done
	touch $@
