# Needs Go, Node and make. `make lint` also needs micromamba once, for the Python checkers.

GOLANGCI_VERSION := v2.15.0
GOLANGCI := .cache/bin/golangci-lint
PYTHON_TOOLS := .cache/python-tools
CUDA_TOOLKIT := .cache/cuda
NODE_MODULES := web/node_modules/.package-lock.json
BROWSER := GOOS=js GOARCH=wasm
# The WebAssembly modules that the page loads beside the core.
MODULES := $(patsubst wasm/%/main.go,%,$(wildcard wasm/*/main.go))

export CGO_ENABLED := 0
# Property tests draw the same cases on every run. `make test RAPID_SEED=0` draws new ones.
export RAPID_SEED ?= 1

.PHONY: run build site test test-go test-web race lint lint-go lint-web lint-python bench gpu-check cuda-toolkit clean

run: build
	bin/rollscope serve

build: site
	go build -trimpath -tags page -o bin/rollscope ./cmd/rollscope

site: $(NODE_MODULES)
	mkdir -p site
	$(BROWSER) go build -trimpath -ldflags='-s -w' -o site/rollscope.wasm ./wasm
	set -e; for module in $(MODULES); do $(BROWSER) go build -trimpath -ldflags='-s -w' -o site/$$module.wasm ./wasm/$$module; done
	cd web && node build.mjs

test: test-go test-web

test-go:
	go test -timeout 30m $(GO_TEST_FLAGS) ./...

test-web: build
	cd web && npm test

# The detector slows the interpreter tenfold, so it runs only the packages that start goroutines, on fewer random cases.
CONCURRENT := ./cli ./internal/server ./internal/core/analysis ./internal/core/pick ./internal/core/protocol ./internal/core/rollout ./gpu-bridge/... ./internal/device \
	./internal/jobs ./internal/engine/wasm ./internal/engine/x86
race:
	CGO_ENABLED=1 RAPID_CHECKS=15 go test -race -timeout 30m -skip JobsOutlive $(GO_TEST_FLAGS) $(CONCURRENT)

lint: lint-go lint-web lint-python

lint-go: $(GOLANGCI)
	$(GOLANGCI) run ./...
	$(BROWSER) $(GOLANGCI) run ./wasm/... ./internal/engine/wasm/...

lint-web: $(NODE_MODULES)
	cd web && npm run lint

# Each benchmark is checked by itself, since their scripts share names. Peers are installed only by `make bench`.
lint-python: $(PYTHON_TOOLS)/bin/mypy
	$(PYTHON_TOOLS)/bin/ruff check --cache-dir .cache/ruff --line-length 120 bench
	$(PYTHON_TOOLS)/bin/ruff format --cache-dir .cache/ruff --line-length 120 --check bench
	set -e; for dir in $(sort $(dir $(wildcard bench/*.py bench/*/*.py))); do \
		MYPYPATH=bench $(PYTHON_TOOLS)/bin/mypy --strict --ignore-missing-imports --cache-dir .cache/mypy $$dir*.py; \
	done

bench: build
	set -e; for script in bench/*/run.sh; do echo "== $$script"; bash $$script; done

gpu-check: build
	bin/rollscope devices --check

# NVIDIA's compiler and headers, without which the tests of CUDA are skipped. They need no GPU.
cuda-toolkit: $(CUDA_TOOLKIT)/lib/libnvrtc.so

clean:
	rm -rf bin site

$(NODE_MODULES): web/package-lock.json
	cd web && npm ci --no-audit --no-fund

$(GOLANGCI):
	GOBIN=$(CURDIR)/.cache/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(PYTHON_TOOLS)/bin/mypy:
	micromamba create -q -y -p $(CURDIR)/$(PYTHON_TOOLS) -c conda-forge ruff mypy numpy

$(CUDA_TOOLKIT)/lib/libnvrtc.so:
	micromamba create -q -y -p $(CURDIR)/$(CUDA_TOOLKIT) -c conda-forge cuda-version=13.2 \
		cuda-nvrtc cuda-nvrtc-dev cuda-cudart-dev_linux-64 cuda-driver-dev_linux-64
