#!/bin/sh
# Cargo starts rustc through this for the empty package. It notes the name and the file of each crate that it passes.
for word; do
    case $word in *=*/deps/lib*) echo "${word%%=*} ${word##*/}" ;; esac
done >externs
exec "$@"
