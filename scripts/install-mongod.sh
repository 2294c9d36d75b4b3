#!/bin/sh
# Installs MongoDB's server from conda-forge into a folder, and prints the path of mongod.
# Usage: MONGOD=$(scripts/install-mongod.sh FOLDER [VERSION]) npm run test:mongod
set -eu
folder=${1:?Give the folder to install into.}
version=${2:-8.3.7}

if [ ! -x "$folder/bin/mongod" ]; then
  command -v micromamba >/dev/null || { echo 'This needs micromamba on the PATH.' >&2; exit 1; }
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "mongodb=$version" >&2
fi
echo "$(cd "$folder" && pwd)/bin/mongod"
