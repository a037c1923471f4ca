#!/usr/bin/env bash
# Makes a build's packages, and uses each where it was not built: the tarball without root, the .deb's files unpacked.
# Usage: test-packages.sh BUILD_DIRECTORY
set -euo pipefail

build=$(realpath "$1")
source_dir=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
fail() { echo "$*" && exit 1; }

# Another user may be unable to read the checkout.
mkdir clients user
cp -r "$source_dir/scripts" .
cp -r "$source_dir"/clients/{samples,dropin} clients
as_user=()
if ((EUID == 0)); then
    chmod 755 .
    chown nobody user
    as_user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups env HOME="$work/user")
fi

cpack --config "$build/CPackConfig.cmake" -G TGZ -B packages
"${as_user[@]}" tar -xzf packages/*.tar.gz -C user --strip-components=1
"${as_user[@]}" scripts/test-install.sh "$work/user"
# The build directory may also have catalogs of targets that are no longer chosen.
for isa in cpu-generic $(grep -oE 'catalog/\w+\.catalog' "$build/library/cmake_install.cmake" | sed 's|.*/||; s|\..*||'); do
    cmp "$build/lib/anyblas/catalog/$isa.catalog" "$(find user -path "*/catalog/$isa.catalog")" || fail "The tarball lacks $isa."
done
if find user -type f \( -name '*.so*' -o -path '*/bin/*' \) -exec ldd {} + | grep ' => ' | grep -vF "$work/user/" |
    grep -vE 'lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so'; then
    fail "The tarball lacks the libraries above."
fi

command -v dpkg-shlibdeps >/dev/null || { echo "Without dpkg-dev there is no .deb to test." && exit; }
cpack --config "$build/CPackConfig.cmake" -G DEB -B packages -D CPACK_DEBIAN_COMPRESSION_TYPE=gzip # xz takes a minute
dpkg-deb --field packages/*.deb Depends | grep libfmt || fail "The .deb does not name what it needs."
dpkg-deb --extract packages/*.deb root
if dpkg-deb --fsys-tarfile packages/*.deb | tar -t | grep -vE '/$|anyblas'; then
    fail "The files above could clash with another package's."
fi
scripts/test-install.sh "$work/root/usr"
