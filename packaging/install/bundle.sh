#!/usr/bin/env bash
# Usage: bundle.sh BUILD_FOLDER
# Packs the installation with every library that it needs, except the C library. Prints the archive's path.
# The programs find their libraries through their own run paths. LD_LIBRARY_PATH would also reach ssh and java.
set -euo pipefail
shopt -s inherit_errexit
build=$(realpath "$1")
version=$(QT_QPA_PLATFORM=offscreen "$build/bin/topicscope-cli" --version | grep -oE '[0-9]+(\.[0-9]+){2}' | head -n 1)
name=topicscope-$version-linux-$(uname -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/$name
libraries=$root/lib/topicscope
licences=$root/share/doc/topicscope/licences
system=/usr/lib/$(gcc -print-multiarch)

readonly C_LIBRARY='^(ld-linux.*|lib(c|m|dl|pthread|rt|resolv))\.so'
# The window draws without OpenGL, so no plug-in loads the host's graphics drivers.
readonly QT_PLUGINS=(
    platforms/libqxcb.so platforms/libqwayland-generic.so platforms/libqoffscreen.so
    wayland-shell-integration/libxdg-shell.so wayland-decoration-client/libbradient.so
    platforminputcontexts/libcomposeplatforminputcontextplugin.so platforminputcontexts/libibusplatforminputcontextplugin.so
    iconengines/libqsvgicon.so imageformats/libqsvg.so tls/libqopensslbackend.so)

# take SOURCE PLACE: copies a file of the system to that place among the libraries.
take() {
    install -D -m 644 "$1" "$libraries/$2"
    realpath "$1" >>"$work/taken"
}

cmake --install "$build" --strip --prefix "$root" >/dev/null
programs=("$root"/bin/topicscope "$root"/bin/topicscope-cli "$root"/libexec/topicscope/*)
for plugin in "${QT_PLUGINS[@]}"; do take "$system/qt6/plugins/$plugin" "plugins/$plugin"; done
take "$system/sasl2/libgssapiv2.so" sasl2/libgssapiv2.so
# The keychain loads this while running. The host's own copy would need a newer GLib than ours.
take "$system/libsecret-1.so.0" libsecret-1.so.0

find "$libraries" -type f -print0 | xargs -0 ldd "${programs[@]}" >"$work/needed"
if grep 'not found' "$work/needed" >&2; then exit 1; fi
awk '$2 == "=>" { print $1, $3 }' "$work/needed" | sort -u | while read -r soname path; do
    [[ $soname =~ $C_LIBRARY ]] || take "$path" "$soname"
done
while read -r file; do
    patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to="$(dirname "$file")" "$libraries")" "$file"
done < <(printf '%s\n' "${programs[@]}" && find "$libraries" -type f)
# Qt looks for OpenSSL under these names, and would otherwise load the host's copy beside ours.
for library in libssl libcrypto; do ln -s "$library.so.3" "$libraries/$library.so"; done
printf '[Paths]\nPrefix = ../lib/topicscope\nPlugins = plugins\n' >"$root/bin/qt.conf"

# Debian's database may know a file by its path without /usr.
packages=$(while read -r path; do
    dpkg-query --search "$path" 2>/dev/null || dpkg-query --search "${path#/usr}"
done <"$work/taken" | cut -d: -f1 | sort -u)
for package in $packages; do install -D -m 644 "/usr/share/doc/$package/copyright" "$licences/$package"; done
cp -rL /usr/share/common-licenses "$licences/"
{
    echo "The libraries in lib/topicscope are those of the Debian packages below, changed only in their run paths."
    echo "Each package's notice is in this folder, and the licences that it cites are in common-licenses."
    echo "To get a library's source on Debian, run: apt-get source SOURCE=VERSION"
    echo
    # shellcheck disable=SC2016 # dpkg-query expands these.
    xargs dpkg-query --show --showformat='${Package;-32} ${source:Package}=${source:Version}\n' <<<"$packages"
} >"$licences/README"

rm -f "$build"/topicscope-*-linux-*.tar.gz
tar --create --gzip --owner=0 --group=0 --mode=go+rX --directory="$work" --file="$build/$name.tar.gz" "$name"
echo "$build/$name.tar.gz"
