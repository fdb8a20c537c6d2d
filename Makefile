# Every target installs the tools that it lacks; scripts/with-tools says which and where.
WITH := scripts/with-tools
PORT ?= 8080
WASM := --target wasm32-unknown-unknown --no-default-features --features web

.PHONY: serve dev quick dist package test test-rust test-slurm test-browser test-install native examples bench lint

serve: ## Build the site and serve it
	$(WITH) site trunk serve --release --port $(PORT) --dist target/site

dev: ## The same with a quick build: no LTO and no wasm-opt
	$(WITH) site trunk serve --port $(PORT) --dist target/site

quick: ## Write a quick build to dist/
	$(WITH) site trunk build

dist: ## Write the static site to dist/
	SPLIT_WASM=1 $(WITH) site,split trunk build --release --locked

package: dist ## Write the npm package to target/npm/
	$(WITH) site node scripts/build-package.js release

test: test-rust test-slurm test-browser test-install

test-rust:
	$(WITH) rust cargo test --locked --features web

native:
	$(WITH) rust cargo build --locked --release --bin fairshare

examples:
	$(WITH) rust cargo build --locked --features web --examples

test-slurm: native
	python3 tests/slurm/check.py target/release/fairshare tests/slurm/cases

test-browser: dist examples native ## Includes the check that native and wasm runs agree
	$(WITH) browser,firefox,python node --test --test-concurrency=1 --test-timeout=600000 tests/browser/*.test.js

test-install: dist native ## Install the npm package and the crate as a user would
	$(WITH) site node scripts/build-package.js quick
	$(WITH) browser node --test tests/install/npm.test.js
	$(WITH) rust tests/install/cargo.sh

bench: package examples native ## docs/speed.md has the figures
	$(WITH) browser node benches/simulations.js
	$(WITH) browser node benches/page.js
	$(WITH) browser node benches/watch.js
	$(WITH) browser node benches/import.js
	$(WITH) node node benches/scripted.js

lint:
	$(WITH) rust cargo fmt --check
	$(WITH) rust cargo clippy --locked --all-targets --all-features -- -D warnings
	$(WITH) rust cargo clippy --locked --no-default-features -- -D warnings
	$(WITH) rust cargo clippy --locked $(WASM) -- -D warnings
	$(WITH) node npx eslint .
	$(WITH) node npx tsc
	$(WITH) python ruff check .
	$(WITH) python mypy
	$(WITH) actionlint actionlint .github/workflows/pages.yml
