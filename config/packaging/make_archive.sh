#!/usr/bin/env bash
# make_archive.sh BUILD [OUT]: makes gitmem-VERSION-linux-ARCH.tar.gz, which runs from any folder.
#
# `gitmem` is static. The engine comes with its libraries and their loader, so that it needs nothing
# of the machine but the kernel.
set -euo pipefail
readonly build=$1 out=${2:-$1}
name=gitmem-$("$build/bin/gitmem-engine" --version | awk '{ print $NF }')-linux-$(uname -m)
readonly top=$out/archive/$name
readonly libraries=$top/lib/gitmem notices=$top/share/doc/gitmem/third-party

rm -rf "$out/archive"
# With a component, this leaves alone the list of what `./run install` has installed.
cmake --install "$build" --strip --prefix "$top" --component Unspecified >/dev/null
mkdir -p "$libraries"
mv "$top/bin/gitmem-engine" "$libraries"
install -m 755 "$(dirname "$0")/gitmem-engine.sh" "$top/bin/gitmem-engine"

curl=$(pkg-config --variable=libdir libcurl)/libcurl.so.4 # The engine loads it on first use.
mapfile -t needed < <({ echo "$curl" && ldd "$libraries/gitmem-engine" "$curl"; } | grep -oE '/[^ :]+\.so[.0-9]*' | sort -u)
for library in "${needed[@]}"; do
  case $library in
    # The engine finds the other programs beside the running one, which is the loader.
    */ld-linux*) cp -L "$library" "$top/bin/gitmem-loader" ;;
    *) cp -L --remove-destination "$library" "$libraries" ;;
  esac
  package=$(dpkg -S "*/$(basename "$(realpath "$library")")" | head -n 1 | cut -d : -f 1)
  cp -L "/usr/share/doc/$package/copyright" "$notices/$package"
done

# Each notice is named after its package.
# shellcheck disable=SC2016 # dpkg-query expands them.
find "$notices" -type f -printf '%f\n' | grep -E '^[a-z]' |
  xargs dpkg-query -W -f '${source:Package}=${source:Version}\n' | sort -u >"$out/archive/sources.txt"
cp "$out/archive/sources.txt" "$notices/SOURCES"

tar -C "$out/archive" --owner=0 --group=0 -czf "$out/$name.tar.gz" "$name"
echo "Made $out/$name.tar.gz"
