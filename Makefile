# Every target builds or fetches what it needs. Programs go to bin/, the rest to .cache/.

export CGO_ENABLED := 0
# Property tests draw the same cases every time. 0 draws new ones.
export RAPID_SEED ?= 1
MAKEFLAGS += --no-print-directory
.DELETE_ON_ERROR:

# Kubernetes, Helm and PostgreSQL come from PATH, else from conda-forge.
CONDA          := $(CURDIR)/.cache/conda
CONDA_PACKAGES := kubernetes-server=1.34 kubernetes-client=1.34 kubernetes-helm etcd postgresql
CONDA_PROGRAMS := etcd kube-apiserver kube-controller-manager kubectl helm postgres initdb
export PATH    := $(CURDIR)/bin:$(PATH):$(CONDA)/bin

# Prints those of CONDA_PROGRAMS that are not on PATH.
missing = for p in $(CONDA_PROGRAMS); do command -v $$p >/dev/null || printf ' %s' $$p; done

.PHONY: help
help: ## List the targets.
	@awk -F':.*## ' '/^[a-z-]+:.*## /{printf "%-10s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

XR          ?= examples/basic/xr.yaml
COMPOSITION ?= examples/basic/composition.yaml
SCHEMAS     ?= package/schemas

.PHONY: render
render: bin/crossplane bin/crossplane-core ## Print what an instance composes. XR=, REQUIRED=, OBSERVED=, COMPOSITION= and SCHEMAS= name other files.
	@go run ./internal/dev/render $(if $(filter undefined,$(origin REQUIRED)),,--required='$(REQUIRED)') \
	  --observed='$(OBSERVED)' --composition='$(COMPOSITION)' --schemas='$(SCHEMAS)' '$(XR)'

.PHONY: build
build: ## Build the function and the kubectl plugin into bin/.
	go build -o bin/ ./cmd/...

.PHONY: test
test: build bin/crossplane bin/crossplane-core programs ## Run every test. TESTFLAGS= and PACKAGES= narrow it.
	go test -timeout 60m $(TESTFLAGS) $(or $(PACKAGES),./...)
	@left=$$($(missing)); test -z "$$left" || { \
	  echo "LEFT OUT: the cluster, chart and SQL tests that need$$left."; \
	  echo "Put those programs on PATH, or install micromamba and run make test again."; \
	  test -z "$$CI"; } >&2

.PHONY: demo
demo: build bin/crossplane-core programs ## Install and upgrade an instance on a local control plane. KEEP=1 stays up.
	@go run ./test/demo

.PHONY: chaos
chaos: build bin/crossplane-core programs ## Run 100 upgrades under random faults. UPGRADES=, INSTANCES= and SEED= change that.
	@go run ./test/chaos

.PHONY: bench
bench: build bin/crossplane-core bin/function-go-templating programs ## Measure the cut-over and the function's cost into bin/bench.json. ONLY= names parts.
	go build -o bin/bench-peer ./test/bench/peer
	@go run ./test/bench

.PHONY: bench-page
bench-page: ## Write the figures in bin/bench.json into docs/performance.md.
	@go run ./test/bench/page

ARCHES ?= amd64 arm64
DIST   ?= dist
XPKGS  := $(ARCHES:%=$(DIST)/function-materialize-%.xpkg)

.PHONY: package
package: $(XPKGS) ## Build the Function package for each of ARCHES into dist/, without Docker.

# The CLI takes every YAML file under its root, so it gets a folder with only those that belong in the package.
$(DIST)/function-materialize-%.xpkg: bin/crossplane FORCE
	rm -rf $(DIST)/$* && mkdir -p $(DIST)/$*/root $(DIST)/$*/examples
	cp crossplane.yaml package/input/*.yaml $(DIST)/$*/root
	cp examples/basic/xr.yaml package/composition.yaml $(DIST)/$*/examples
	GOOS=linux GOARCH=$* go build -ldflags='-s -w' -o $(DIST)/$*/ ./cmd/function-materialize
	go run ./internal/dev/image $* $(DIST)/$*/function-materialize $(DIST)/$*/image.tar
	bin/crossplane xpkg build --package-root $(DIST)/$*/root --examples-root $(DIST)/$*/examples \
	  --embed-runtime-image-tarball $(DIST)/$*/image.tar --package-file $@
	rm -r $(DIST)/$*

PACKAGE = $(or $(REGISTRY),$(error Set REGISTRY, as in REGISTRY=registry.example.com/team))/function-materialize:$(or $(VERSION),$(error Set VERSION, as in VERSION=v0.1.0))

.PHONY: chart
chart: programs ## Build into dist/ the Helm chart that installs the package at REGISTRY and VERSION.
	rm -rf $(DIST)/chart && mkdir -p $(DIST) && cp -RL package/chart $(DIST)/chart
	sed 's|^  package: ""|  package: "$(PACKAGE)"|' package/chart/values.yaml >$(DIST)/chart/values.yaml
	helm package $(DIST)/chart --version '$(VERSION:v%=%)' --app-version '$(VERSION)' --destination $(DIST)
	rm -r $(DIST)/chart

.PHONY: publish
publish: chart package ## Push the package and the chart to REGISTRY, as VERSION.
	bin/crossplane xpkg push $(XPKGS:%=--package-files %) '$(PACKAGE)'
	helm push $(DIST)/function-materialize-$(VERSION:v%=%).tgz 'oci://$(REGISTRY)/charts'

PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64

.PHONY: plugins
plugins: $(PLATFORMS:%=$(DIST)/kubectl-materialize-%.tar.gz) ## Build the kubectl plugin for each of PLATFORMS into dist/.

$(DIST)/kubectl-materialize-%.tar.gz: FORCE
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) go build -ldflags="-s -w -X $$(go list -m)/internal/cli.release=$(VERSION)" -o $(DIST)/$*/ ./cmd/kubectl-materialize
	cp LICENSE $(DIST)/$* && tar -czf $@ -C $(DIST)/$* . && rm -r $(DIST)/$*

.PHONY: soak
soak: ## Run 100,000 simulated histories of edits and faults. HISTORIES= and SEED= change that.
	@cd test/simulation && go test -v -timeout 0 -run '^TestHistories$$' -histories=$(or $(HISTORIES),100000) -seed=$(or $(SEED),0)

.PHONY: generate
generate: bin/controller-gen ## Write the generated files.
	bin/controller-gen object paths=./api
	bin/controller-gen crd:allowDangerousTypes=true paths=./api paths=./input output:crd:dir=.cache/crds
	go run ./internal/dev/generate .cache/crds

GENERATED := api/zz_generated.deepcopy.go internal/cli/admission/zz_generated.schemas.json package/xrd.yaml package/input/settings.yaml docs/reference/materialize.md docs/reference/settings.md

.PHONY: lint
lint: bin/golangci-lint ## Lint, vet, and check that go.mod and the generated files are current.
	go vet ./...
	bin/golangci-lint run
	go mod tidy -diff
	@before=$$(cksum $(GENERATED)) && $(MAKE) generate && test "$$before" = "$$(cksum $(GENERATED))" || \
	  { echo "Generated files were out of date. Commit what make generate wrote." >&2; exit 1; }

.PHONY: programs
programs:
	@test -z "$$($(missing))" || ! command -v micromamba >/dev/null || \
	  micromamba create --yes --quiet --prefix '$(CONDA)' --override-channels --channel conda-forge $(CONDA_PACKAGES) >&2

.PHONY: clean
clean: ## Remove bin/, dist/ and .cache/.
	rm -rf bin dist .cache

FORCE:

# Each tool is pinned in a module of its own, which keeps it out of go.mod.
# Crossplane checks a package's constraint against the version that it was linked with.
bin/crossplane-core: LINK = -ldflags="-X github.com/crossplane/crossplane-runtime/v2/pkg/version.version=$$(go -C $(<D) list -m -f '{{.Version}}' github.com/crossplane/crossplane/v2)"
bin/crossplane-core: tools/crossplane/go.mod tools/crossplane/go.sum
bin/crossplane:      tools/cli/go.mod tools/cli/go.sum
bin/controller-gen:  tools/generate/go.mod tools/generate/go.sum
bin/golangci-lint:   tools/lint/go.mod tools/lint/go.sum
bin/function-go-templating: tools/templating/go.mod tools/templating/go.sum
# It needs a newer Go than the product does.
bin/function-go-templating: export GOTOOLCHAIN := go1.27.3
bin/crossplane-core bin/crossplane bin/controller-gen bin/golangci-lint bin/function-go-templating:
	@echo "Building $@. The first time, this takes a few minutes." >&2
	@go -C $(<D) build $(LINK) -o '$(CURDIR)/$@' tool && touch $@
