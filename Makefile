# Needs Go, Node and make. `make dist` also needs GNU tar, zip and sha256sum, and the checks and `make wheel` need micromamba once.

PREFIX ?= /usr/local
INSTALL ?= install
VERSION := $(shell sed -n 's/^[[:space:]]*number = "\(.*\)"/\1/p' core/release/release.go)
TARGETS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
HOST = $(shell go env GOHOSTOS)-$(shell go env GOHOSTARCH)

GOLANGCI_VERSION := v2.15.0
GOLANGCI := .cache/bin/golangci-lint
PYTHON_TOOLS := .cache/python-tools
PYTHON := .cache/python/bin/python
CUDA_TOOLKIT := .cache/cuda
NODE_MODULES := web/node_modules/.package-lock.json
BROWSER := GOOS=js GOARCH=wasm
# The WebAssembly modules that the page loads beside the core.
MODULES := $(patsubst wasm/%/main.go,%,$(wildcard wasm/*/main.go))

export CGO_ENABLED := 0
# Property tests draw the same cases on every run. `make test RAPID_SEED=0` draws new ones.
export RAPID_SEED ?= 1

.PHONY: run build site install uninstall dist wheel version test test-long test-all test-dist test-go test-web test-python race fuzz \
	lint lint-go lint-web lint-python bench gpu-check cuda-toolkit python-env clean

run: build
	bin/rollscope serve

build: site
	go build -trimpath -tags page -o bin/rollscope ./cmd/rollscope

site: $(NODE_MODULES)
	rm -rf site && mkdir site
	$(BROWSER) go build -trimpath -ldflags='-s -w' -o site/rollscope.wasm ./wasm
	set -e; for module in $(MODULES); do $(BROWSER) go build -trimpath -ldflags='-s -w' -o site/$$module.wasm ./wasm/$$module; done
	cd web && node build.mjs

# Each is a file of the checkout, its mode, and its place under PREFIX.
INSTALLED := bin/rollscope:755:bin/rollscope \
	LICENSE:644:share/doc/rollscope/LICENSE \
	bin/NOTICES.txt:644:share/doc/rollscope/NOTICES.txt \
	cli/completion/bash:644:share/bash-completion/completions/rollscope \
	cli/completion/zsh:644:share/zsh/site-functions/_rollscope \
	cli/completion/fish:644:share/fish/vendor_completions.d/rollscope.fish
EACH_INSTALLED = set -e; printf '%s\n' $(INSTALLED) | while IFS=: read -r file mode place; do place="$(DESTDIR)$(PREFIX)/$$place";

install: build
	node web/notices/binary.mjs > bin/NOTICES.txt
	@$(EACH_INSTALLED) [ -d "$${place%/*}" ] || $(INSTALL) -d "$${place%/*}"; \
		$(INSTALL) -m $$mode $$file "$$place"; echo "installed $$place"; done

uninstall:
	@$(EACH_INSTALLED) rm -f "$$place"; done

dist: site
	bash .ci/dist $(VERSION) $(TARGETS)

# A wheel for each target, with the binary inside. `make wheel PYTHON=python3` uses one that has build and hatchling.
WHEELS := dist
wheel: site $(filter .cache/%,$(PYTHON))
	set -e; for target in $(TARGETS); do \
		ROLLSCOPE_TARGET=$$target $(PYTHON) -m build --wheel --no-isolation --outdir $(WHEELS) python; done

version:
	@echo $(VERSION)

# `make test` runs all but what .ci/long-tests lists, and `make test-long` the rest. The Go tests are told apart by name.
LONG := $(wildcard $(shell grep '^[a-z]' .ci/long-tests))
LONG_NAMES = $(shell sed -n 's/^func \(Test[[:alnum:]_]*\).*/\1/p' $(filter %.go,$(LONG)) | paste -s -d '|' -)
LONG_PACKAGES = $(addprefix ./,$(sort $(dir $(shell grep -rlE --include='*_test.go' '^func ($(LONG_NAMES))\>' *))))
PAGE_TESTS := $(wildcard web/test/*.test.ts)
# With the flag of the builds, the tests and the programs that they build reuse the compiled packages. The linter runs vet.
test test-long test-go test-web: export GOFLAGS := $(shell go env GOFLAGS) -trimpath
GO_TEST = go test -vet=off -timeout 30m $(GO_TEST_FLAGS)
page_test = cd web && TESTS='$(patsubst web/test/%.ts,.cache/%.mjs,$(1))' npm test

test: build
	@$(GO_TEST) -skip '^($(LONG_NAMES))$$' ./...
	$(call page_test,$(filter-out $(LONG),$(PAGE_TESTS)))

test-long: build
	bash .ci/dist $(VERSION) $(HOST)
	@$(GO_TEST) -count=1 -run '^($(LONG_NAMES))$$' $(LONG_PACKAGES)
	$(call page_test,$(filter $(LONG),$(PAGE_TESTS)))

test-all: test test-long test-python

# What a release adds to .ci/run: the other systems' archives.
test-dist: dist
	$(GO_TEST) -trimpath -count=1 -run Archive ./core/release

test-go:
	$(GO_TEST) ./...

test-python: build $(PYTHON)
	$(PYTHON) -m pytest -q python

test-web: build
	$(call page_test,$(PAGE_TESTS))

# The detector slows the interpreter tenfold, so it runs only the packages that start goroutines, on fewer random cases.
CONCURRENT := ./cli ./server ./core/analysis ./core/rollout/race ./core/protocol ./core/rollout ./gpu-bridge/... ./internal/device \
	./internal/python ./server/jobs ./core/engine/wasm ./core/engine/x86
# These take minutes under it, and start no goroutine that shorter tests do not.
SLOW_IN_RACE := JobsOutlive|TheManualsCommandsRun|DevicesCheck$$|EveryNamedRunOfALargeTable
race:
	CGO_ENABLED=1 RAPID_CHECKS=15 go test -race -timeout 30m -skip '$(SLOW_IN_RACE)' $(GO_TEST_FLAGS) $(CONCURRENT)

fuzz:
	bash .ci/fuzz

lint: lint-go lint-web lint-python

lint-go: $(GOLANGCI)
	$(GOLANGCI) run ./...
	$(BROWSER) $(GOLANGCI) run ./wasm/... ./core/engine/wasm/...

lint-web: $(NODE_MODULES)
	cd web && npm run lint

# Each folder of scripts is type-checked by itself, since they share names. The benchmarks' peers are installed only by `make bench`.
PYTHON_SCRIPTS = $(shell git ls-files 'bench/*.py' 'internal/*.py' ':!*/testdata/*')
MYPY := $(PYTHON_TOOLS)/bin/mypy --strict --cache-dir .cache/mypy
lint-python: $(PYTHON_TOOLS)/bin/mypy $(PYTHON)
	$(PYTHON_TOOLS)/bin/ruff check
	$(PYTHON_TOOLS)/bin/ruff format --check
	$(MYPY) --cache-dir .cache/mypy-package --config-file python/pyproject.toml --python-executable $(PYTHON) python/rollscope python/hatch_build.py
	set -e; for dir in $(sort $(dir $(PYTHON_SCRIPTS))); do MYPYPATH=bench $(MYPY) --no-namespace-packages --ignore-missing-imports --no-namespace-packages $$dir*.py; done

bench: build
	set -e; for script in bench/*/run.sh; do echo "== $$script"; bash $$script; done

gpu-check: build
	bin/rollscope devices --check

# NVIDIA's compiler and headers, without which the tests of CUDA are skipped. They need no GPU.
cuda-toolkit: $(CUDA_TOOLKIT)/lib/libnvrtc.so

# Gymnasium and what else the tests of Python import. Without it they are skipped.
python-env: $(PYTHON)

clean:
	rm -rf bin dist site

$(NODE_MODULES): web/package-lock.json
	cd web && npm ci --no-audit --no-fund

$(GOLANGCI):
	GOBIN=$(CURDIR)/.cache/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(PYTHON_TOOLS)/bin/mypy:
	micromamba create -q -y -p $(CURDIR)/$(PYTHON_TOOLS) -c conda-forge ruff mypy numpy

.cache/python/bin/python:
	micromamba create -q -y -p $(CURDIR)/.cache/python -c conda-forge python=3.12 gymnasium=1.2.3 box2d-py pygame pandas \
		stable-baselines3=2.7.1 'pytorch=2.10.0=cpu_generic*' pytest hatchling python-build pip

$(CUDA_TOOLKIT)/lib/libnvrtc.so:
	micromamba create -q -y -p $(CURDIR)/$(CUDA_TOOLKIT) -c conda-forge cuda-version=13.2 \
		cuda-nvrtc cuda-nvrtc-dev cuda-cudart-dev_linux-64 cuda-driver-dev_linux-64
