setup:
	python -m venv .venv
	.venv/bin/pip install -e .

lint:
	ruff check spoke
	eslint web

firmware:
	cargo build --release --target thumbv7em-none-eabi

clean:
	rm -rf build dist target
