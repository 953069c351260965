#!/usr/bin/env bash
# shards.sh FILE OUT N [OPTION...] builds a world in N shards with GNU parallel, and joins them.
set -euo pipefail
file=$1 out=$2 count=$3
shift 3
parts=$(mktemp -d)
trap 'rm -rf "$parts"' EXIT

seq "$count" | parallel --quote --halt now,fail=1 -I '<K>' \
  wayside build "$file" --shard "<K>/$count" -o "$parts/<K>" "$@"
wayside join "$parts"/* -o "$out"
