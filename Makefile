# A thin front for CMake. `make run` and `make test` first install the packages that are missing.

BUILD ?= build
CMAKE_FLAGS ?=
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

.PHONY: all run test lint clean
.NOTPARALLEL:

all:
	@scripts/install-packages.sh build
	cmake -S . -B $(BUILD) --log-level=NOTICE $(CMAKE_FLAGS)
	+cmake --build $(BUILD) --parallel $(JOBS) --target gpuexp gpuexp-worker

run: all
	$(BUILD)/gpuexp run scenarios/pcie_numa.yaml --allow-skips

test:
	@scripts/install-packages.sh build test
	cmake -S . -B $(BUILD) --log-level=NOTICE -DBUILD_TESTING=ON $(CMAKE_FLAGS)
	+cmake --build $(BUILD) --parallel $(JOBS)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure

lint:
	@scripts/install-packages.sh lint
	scripts/lint.sh $(BUILD)

clean:
	rm -rf $(BUILD)
