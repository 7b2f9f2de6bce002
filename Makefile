# A thin front for CMake. Each target first installs the Debian or Ubuntu packages that it lacks.

# BUILD is not taken from the environment, where conda's compilers set it for a purpose of their own.
BUILD = build
CMAKE_FLAGS ?=
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

# Under `make -jN` the build shares those N jobs.
parallel = $(if $(findstring jobserver,$(MAKEFLAGS)),,--parallel $(JOBS))

.PHONY: all run test lint install package clean
.NOTPARALLEL:

all:
	@scripts/install-packages.sh build
	cmake -S . -B $(BUILD) --log-level=NOTICE $(CMAKE_FLAGS)
	+cmake --build $(BUILD) $(parallel) --target installable

run: all
	$(BUILD)/gpuexp run scenarios/pcie_numa.yaml --allow-skips

test:
	@scripts/install-packages.sh build test
	cmake -S . -B $(BUILD) --log-level=NOTICE -DBUILD_TESTING=ON $(CMAKE_FLAGS)
	+cmake --build $(BUILD) $(parallel)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure

lint:
	@scripts/install-packages.sh lint
	scripts/lint.sh $(BUILD)

# Of the shells, only bash expands the ~ of PREFIX=~/.local.
install: all
	cmake --install $(BUILD) --prefix "$(PREFIX:~/%=$(HOME)/%)"

package: all
	@scripts/install-packages.sh package
	cd $(BUILD) && cpack
	packaging/tarball.sh $(BUILD)

clean:
	rm -rf $(BUILD)
