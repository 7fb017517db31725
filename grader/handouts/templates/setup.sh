#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the autograder's image.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive
root=${AUTOGRADER_ROOT:-/autograder}

# Prints the first Python that is new enough, can make an environment, and that students' programs can use.
find_python() {
    local python
    while read -r python; do
        if "$python" -I - 2>/dev/null <<'PYTHON'; then
import ensurepip, os, subprocess, sys
assert sys.version_info >= (3, 11, 0, "final")
subprocess.run([os.path.realpath(sys._base_executable), "-Ic", ""], user="@@user", cwd="/", check=True)
PYTHON
            echo "$python"
            return
        fi
    done < <(type -ap python@@python python3)
    return 1
}

apt_install() {
    apt-get update
    apt-get install -y "$@"
}

find_python >/dev/null || apt_install python3-venv
if ! find_python >/dev/null; then
    # Ubuntu 22.04 has Python 3.10, and its own python3.11 is a release candidate.
    apt_install software-properties-common gnupg
    add-apt-repository -y ppa:deadsnakes/ppa
    apt_install python@@python python@@python-venv
fi
cd "$root/source"
@@compilers
python=$(find_python) || { echo "Found no Python 3.11 or later that @@user can run." >&2; exit 1; }

chmod 700 "$root"
"$python" -I -m venv "$root/venv"
"$root/venv/bin/python" -I -m pip install --quiet --no-cache-dir "$root"/source/*.whl

# The packages that programs may import go into the image, so that no upload waits for them.
"$root/venv/bin/python" -I - <<'PYTHON'
from grader.model.run import Packages
from grader.sandbox.packages import node_modules, package_folders
packages = @@packages
package_folders(packages)
node_modules(packages)
PYTHON
