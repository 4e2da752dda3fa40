# shellcheck shell=bash
# The commands of the manual that build or install are too slow to repeat here. Other steps of .ci/run do their work,
# so these functions only check that the manual asks for what those steps have. ROOT is the checkout.

make() { command make --dry-run -C "$ROOT" "$@" >/dev/null; }

# Each package must be one that the tests install, in the same version.
check_packages() {
  for package; do grep -qwF -e "$package" "$ROOT/tools/install-test-tools" || return 1; done
}

sudo() { [ "$1 $2" = "apt-get install" ] && check_packages "${@:3}"; }

micromamba() { [ "$1 $2 $3 $5 $6" = "create -y -p -c conda-forge" ] && check_packages "${4#build/tools/} ${*:7}"; }

build/test/lit() { "$BUILD/lit" --show-tests "$@" >/dev/null; }
