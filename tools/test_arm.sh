#!/usr/bin/env bash
# Usage: tools/test_arm.sh [PYTEST ARGUMENTS], or `make test-arm`. Builds the wheel for ARM, and runs
# tests on it under qemu. It needs Debian's qemu-user, and `rustup target add aarch64-unknown-linux-gnu`.
set -euo pipefail
cd "$(dirname "$0")/.."
arm=$PWD/target/arm
export PATH=$PWD/.venv/bin:$PATH

rm -rf "$arm/wheel"
maturin build --release --locked --ignore-rust-version --target aarch64-unknown-linux-gnu \
    --zig --compatibility manylinux2014 --auditwheel check --target-dir "$arm" --out "$arm/wheel"

# Debian's Python for ARM is unpacked into a folder. apt keeps its lists there too, so the system
# stays as it is.
if ! test -e "$arm/root/unpacked"; then
    mkdir -p "$arm"/{lists/partial,cache/archives/partial}
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
        -o Dir::State::lists="$arm/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$arm/cache")
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends --yes python3 libstdc++6
    for package in "$arm"/cache/archives/*.deb; do dpkg --extract "$package" "$arm/root"; done
    test -e "$arm/root/lib" || ln -s usr/lib "$arm/root/lib"
    touch "$arm/root/unpacked"
fi

# Tests start further interpreters by `sys.executable`, so that must be this script.
cat >"$arm/python" <<END
#!/bin/sh
PYTHONHOME="$arm/root/usr" PYTHONPATH="$arm/site" \\
    exec qemu-aarch64 -L "$arm/root" -0 "$arm/python" "$arm/root/usr/bin/python3" "\$@"
END
chmod +x "$arm/python"

version=$("$arm/python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
install=(pip install --quiet --no-compile --upgrade --target "$arm/site" --python-version "$version"
    --platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64 --only-binary :all:)
# python-chess is pure Python, but may come as source.
pip wheel --quiet --no-deps --wheel-dir "$arm/wheel" chess
"${install[@]}" "$arm"/wheel/*.whl pytest hypothesis
exec "$arm/python" -m pytest --quiet "${@:-tests/chess}"
