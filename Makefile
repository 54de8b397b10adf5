# Each target installs what it needs, and says so. See docs/development.md.

GOLANGCI_LINT_VERSION := v2.12.2

TOOLS         := .tools/bin
NODE_TOOLS    := .tools/node_modules/.bin
NODE_STAMP    := .tools/node_modules/.installed
GOLANGCI_LINT := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT_VERSION)

PKG       ?= ./...
PREFIX    ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
FUZZTIME  ?= 20s
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

.PHONY: run build install dist test lint lint-go lint-web lint-deploy lint-generated generate bench chaos fuzz

run: build
	@$(if $(INTRAY_DATABASE_URL)$(findstring --database-url,$(ARGS)),true,.tools/need postgres)
	@.tools/need git sandbox || echo "Going on without it: agents may be unable to clone or to run commands."
	@exec bin/intray serve $(ARGS)

build:
	go build -o bin/intray ./cmd/intray

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install bin/intray "$(DESTDIR)$(PREFIX)/bin/intray"
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) ;; *) echo "Add $(PREFIX)/bin to your PATH." ;; esac

dist:
	@.tools/dist $(PLATFORMS)

test: $(NODE_STAMP)
	@.tools/need postgres chromium git cc sandbox ps gh nginx pgbouncer
	go test -race -timeout 30m $(ARGS) $(PKG)

# Go fuzzes one target at a time. It keeps a failing input in the package's testdata.
fuzz:
	@go list -f '{{.Dir}}' $(PKG) | while read -r dir; do \
		for name in $$(grep -hso '^func Fuzz[A-Za-z0-9]*' "$$dir"/*_test.go | cut -c6-); do \
			echo "$$name"; go test -C "$$dir" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) $(ARGS) || exit; \
		done; \
	done

lint: lint-generated lint-go lint-web lint-deploy

lint-go: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run $(PKG)
	GOOS=darwin go build ./cmd/...

lint-web: $(NODE_STAMP)
	$(NODE_TOOLS)/tsc --project .tools/tsconfig.json
	$(NODE_TOOLS)/biome lint --config-path .tools/biome.json --error-on-warnings web/static

lint-deploy:
	@.tools/lint-deploy

lint-generated: $(TOOLS)/sqlc $(TOOLS)/templ
	$(TOOLS)/sqlc diff
	$(TOOLS)/templ generate -path web -check

generate: $(TOOLS)/sqlc $(TOOLS)/templ
	$(TOOLS)/sqlc generate
	$(TOOLS)/templ generate -path web

bench: build
	@.tools/need postgres chromium
	go run ./cmd/bench --binary bin/intray $(ARGS)

chaos: build
	@.tools/need postgres git
	go build -o bin/chaos ./cmd/chaos
	@exec bin/chaos --binary bin/intray $(ARGS)

$(TOOLS)/sqlc $(TOOLS)/templ: .tools/go.mod .tools/go.sum
	@echo "Building sqlc and templ into $(TOOLS). The first time takes a minute or two."
	CGO_ENABLED=0 go build -C .tools -o bin/ tool
	@touch $(TOOLS)/sqlc $(TOOLS)/templ

$(GOLANGCI_LINT):
	@echo "Building golangci-lint $(GOLANGCI_LINT_VERSION) into $(TOOLS). The first time takes a minute or two."
	CGO_ENABLED=0 GOBIN="$(CURDIR)/$(TOOLS)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
	@mv $(TOOLS)/golangci-lint $@

$(NODE_STAMP): .tools/package.json .tools/package-lock.json
	@.tools/need node
	@echo "Installing the agent CLIs and the other tools of .tools/package.json into .tools/node_modules."
	cd .tools && npm ci --include=dev --include=optional --ignore-scripts=false --no-audit --no-fund
	@home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && env -i HOME="$$home" $(NODE_TOOLS)/claude --version
	@touch $@
