#!/usr/bin/env bash
# Usage: check_package.sh DEB
# Runs Debian's checks on the package, unpacks it elsewhere, and uses it there as an ordinary user.
set -euo pipefail
package=$(realpath "$1")
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
checkout=$(realpath "$here/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

lintian --fail-on error "$package"
apt-get --simulate install "$package" >/dev/null
dpkg-deb --extract "$package" .
desktop-file-validate usr/share/applications/*.desktop
appstreamcli validate --no-net usr/share/metainfo/*.xml
if grep -rlF "$checkout/" usr; then
    echo "Those files name the checkout." >&2
    exit 1
fi

# A home of its own, with the jars that this machine has fetched already.
usr/bin/topicscope-sandbox fetch
mkdir -p home/.cache/topicscope
cp -r "${XDG_CACHE_HOME:-$HOME/.cache}"/topicscope/kafka-* home/.cache/topicscope/
cp "$here"/{expect,use_installation}.sh .
as_user=()
if ((EUID == 0)); then
    chown -R nobody "$work"
    as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
fi
"${as_user[@]}" env -i HOME="$work/home" LANG=C.UTF-8 PATH="$(dirname "$(readlink -f "$(command -v java)")"):/usr/bin:/bin" \
    ./use_installation.sh "$work/usr"
