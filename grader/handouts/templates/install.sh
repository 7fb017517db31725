#!/usr/bin/env bash
# Installs a compiler, a tool or a test framework on Debian or Ubuntu, unless it is there and as new as the course's.
# Usage: install.sh COMMAND|/FILE VERSION|any PACKAGE...
set -euo pipefail
command=$1 version=$2
shift 2
prefix=${INSTALL_PREFIX:-/usr/local}
as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$EUID" = 0 ] || as_root=(sudo "${as_root[@]}")

apt_install() {
    "${as_root[@]}" apt-get update && "${as_root[@]}" apt-get install -y --no-install-recommends "$@"
}

# The part of a version that decides which programs are accepted: 17 of 17.0.15, and 85 of 1.85.0.
generation() {
    [[ $1 =~ (1\.)?([0-9]+)[.0-9]* ]] && echo "${BASH_REMATCH[2]}"
}

is_too_old() {
    local flag=--version
    [ "$command" != javac ] || flag=-version
    hash -r
    [ "$version" != any ] && command -v "$command" >/dev/null &&
        (($(generation "$("$command" $flag 2>&1)" || echo 0) < $(generation "$version")))
}

# Unpacks an archive from the language's makers into a new folder, and prints that folder's name.
download() {
    local folder
    folder=$(mktemp -d)
    command -v curl >/dev/null || apt_install curl ca-certificates >&2
    curl --fail --silent --show-error --location --proto '=https' "$1" |
        tar -xz --strip-components=1 -C "$folder" && echo "$folder"
}

install_newer() {
    local first folder processor
    processor=$(uname -m)
    case $command in
    javac) # not every version is packaged
        first=$(generation "$version")
        for number in $(seq "$first" $((first + 4))); do
            if apt_install "openjdk-$number-jdk-headless"; then break; fi
        done
        ;;
    node)
        processor=${processor/x86_64/x64}
        folder=$(download "https://nodejs.org/dist/v$version/node-v$version-linux-${processor/aarch/arm}.tar.gz") &&
            "${as_root[@]}" install -D "$folder/bin/node" "$prefix/bin/node"
        ;;
    rustc)
        folder=$(download "https://static.rust-lang.org/dist/rust-$version-$processor-unknown-linux-gnu.tar.gz") &&
            "${as_root[@]}" bash "$folder/install.sh" --prefix="$prefix" --without=rust-docs
        ;;
    esac
}

is_there() {
    if [[ $command = /* ]]; then [ -e "$command" ]; else command -v "$command" >/dev/null; fi
}

if ! is_there && ! apt_install "$@"; then
    echo "Cannot install $command as $*. If its package has another name, correct the line that asks for it." >&2
    exit 1
fi
if is_too_old; then
    install_newer || true
    if is_too_old; then
        echo "Warning: this $command is older than the course's $version, and may refuse right programs." >&2
    fi
fi
