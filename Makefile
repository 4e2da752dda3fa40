# A thin front for CMake. build/ is the optimised build, and build/test/ the one that checks the IR after each pass.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
TOOLS ?= $(CURDIR)/build/tools
PREFIX ?= /usr/local
BUILD = cmake --build $(1) --parallel $(JOBS) -- --no-print-directory

.PHONY: all example tools test-build test lint soak fuzz bench coverage install package clean

all:
	cmake -S . -B build $(CMAKE_FLAGS)
	$(call BUILD,build)

example: all
	build/llspv examples/saxpy.ll -o build/saxpy.spv
	build/llspv --explain build/saxpy.spv

tools:
	tools/install-test-tools '$(TOOLS)'

test-build: tools
	cmake -S . -B build/test -DCMAKE_BUILD_TYPE=Debug -DLLSPV_TESTS=ON '-DLLSPV_TOOLS=$(TOOLS)' $(CMAKE_FLAGS)
	$(call BUILD,build/test)

test: test-build
	build/test/lit tests

lint: test-build
	tools/lint build/test '$(TOOLS)'

soak: test-build
	WITH_SOAK_TOOLS=1 tools/install-test-tools '$(TOOLS)'
	build/test/lit --param soak=1 --show-all tests/clients tests/differential tests/gpu tests/link/soak tests/maths/soak tests/mutation/soak

fuzz: tools
	cmake -S . -B build/fuzz -DCMAKE_BUILD_TYPE=Debug '-DCMAKE_C_FLAGS_DEBUG=-O1 -g' -DCMAKE_C_COMPILER=clang-22 \
	  -DLLSPV_SHARED=OFF -DLLSPV_FUZZ=ON
	$(call BUILD,build/fuzz)
	tests/fuzz/run build/fuzz

coverage: tools
	tools/coverage build/coverage '$(TOOLS)'

bench: all test-build
	WITH_PEERS=1 tools/install-test-tools '$(TOOLS)' hyperfine time
	bench/run.py build '$(TOOLS)' $(PARTS)

install: all
	cmake --install build --prefix '$(PREFIX)'

package: all
	cd build && cpack

clean:
	rm -rf build
