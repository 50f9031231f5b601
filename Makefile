# Needs Go and Node 20. docs/editors.md says what `lint` and `test-editors` need besides.

EXT := editors/vscode
SAMPLE := testdata/caches/node-24.12.0/sample.jsc
VSIX := bin/jscls.vsix
NPM_CI := npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
CODE ?= $(shell command -v code || command -v code-insiders || command -v codium)
FUZZTIME ?= 10m
NODES ?= 24.12.0
WINDOWS_TESTS ?= ./cmd/... ./server/... ./internal/workspace/... ./internal/program/notes/... ./internal/cache/container/... ./internal/extract/...

.PHONY: build run test builders lint test-editors test-windows test-arm64 conformance conformance-restore conformance-transpilers conformance-bundles package-table helper-table screenshots bench fuzz dist notices clean extension

build: extension
	go run ./tools/dist vsix

run: build
	@if [ -n "$(CODE)" ]; then \
		"$(CODE)" --install-extension $(VSIX) --force && "$(CODE)" --new-window $(SAMPLE); \
	else \
		bin/jscls dump $(SAMPLE) && \
		printf '\nThat was %s. No VS Code is on PATH.\nThe extension is %s\nand the command-line tool is %s\n' \
			$(SAMPLE) "$(CURDIR)/$(VSIX)" "$(CURDIR)/bin/jscls"; \
	fi

test: builders $(EXT)/node_modules/.package-lock.json
	go test ./...
	cd $(EXT) && npm test --silent

lint: node_modules/.package-lock.json $(EXT)/node_modules/.package-lock.json
	golangci-lint run
	npx eslint --max-warnings 0 .
	cd $(EXT) && npm run --silent typecheck
	go run ./tools/dist check-notices

test-editors: build builders
	PATH="$(CURDIR)/bin:$$PATH" nvim --clean --headless -l editors/nvim/test/run.lua
	PATH="$(CURDIR)/bin:$$PATH" node --test --test-reporter=spec editors/helix/helix.test.mjs
	cd $(EXT) && npm run --silent test:editor

# Tests that need Node on the PATH are left out by the build tag wine.
test-windows:
	tools/platforms/with-wine env GOOS=windows GOARCH=amd64 go test -tags wine -exec wine $(WINDOWS_TESTS)

test-arm64: build
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go build -trimpath -o bin/jscls-arm64 ./cmd/jscls
	tools/platforms/compare bin/jscls qemu-aarch64 bin/jscls-arm64

conformance: builders
	go run ./tools/conformance -suites "$(SUITES)" -node $(NODES) test262 typescript packages packages-printed packages-restored names recompile paths caches random verified verified-caches edits

conformance-restore: builders
	go run ./tools/conformance -count 200 obfuscated stacked effects random-restored

conformance-transpilers: builders tools/helpers/releases/node_modules/.package-lock.json
	go run ./tools/conformance -seed 200 -count 300 lowered
	go run ./tools/conformance transpiled constructs constructs-earlier

conformance-bundles: builders tools/packages/node_modules/.package-lock.json
	go run ./tools/conformance bundles bundles-other-releases bundles-server bundles-modified bundles-obfuscated

screenshots: build builders
	cd $(EXT) && npm run --silent screenshots

bench: builders tools/bench/rivals/node_modules/.package-lock.json
	go run ./tools/bench $(BENCH)

# Go fuzzes one target at a time.
fuzz:
	@set -e; for package in $$(go list ./...); do \
		tests=$$(go test -list '^Fuzz' $$package); \
		for target in $$(echo "$$tests" | grep '^Fuzz'); do \
			echo "== $$package $$target"; \
			go test $$package -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME); \
		done; \
	done

# For only some: make dist PLATFORMS="linux-x64 win32-x64"
dist: extension
	go run ./tools/dist check-notices
	go run ./tools/dist release $(PLATFORMS)

notices: $(EXT)/node_modules/.package-lock.json
	go run ./tools/dist notices

clean:
	rm -rf bin dist $(EXT)/out

extension: $(EXT)/node_modules/.package-lock.json
	cd $(EXT) && npm run --silent build

# The npm tools that tests build JavaScript with.
builders: testdata/builders/node_modules/.package-lock.json testdata/app/node_modules/.package-lock.json testdata/app/other-releases/node_modules/.package-lock.json

# The built-in table of packages: docs/bundles.md.
package-table: tools/packages/node_modules/.package-lock.json
	go run ./tools/packages

# The digests of transpilers' helpers: docs/transpilers.md.
helper-table: builders tools/helpers/releases/node_modules/.package-lock.json
	go run ./tools/helpers

tools/helpers/releases/node_modules/.package-lock.json: tools/helpers/releases/package-lock.json
	cd tools/helpers/releases && $(NPM_CI)

tools/bench/rivals/node_modules/.package-lock.json: tools/bench/rivals/package-lock.json
	cd tools/bench/rivals && $(NPM_CI)

tools/packages/node_modules/.package-lock.json: tools/packages/package-lock.json
	cd tools/packages && $(NPM_CI)

testdata/app/other-releases/node_modules/.package-lock.json: testdata/app/other-releases/package-lock.json
	cd testdata/app/other-releases && $(NPM_CI)

testdata/app/node_modules/.package-lock.json: testdata/app/package-lock.json
	cd testdata/app && $(NPM_CI)

testdata/builders/node_modules/.package-lock.json: testdata/builders/package-lock.json
	cd testdata/builders && $(NPM_CI)

node_modules/.package-lock.json: package-lock.json
	$(NPM_CI)

$(EXT)/node_modules/.package-lock.json: $(EXT)/package-lock.json
	cd $(EXT) && $(NPM_CI)
