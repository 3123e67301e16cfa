#!/usr/bin/env bash
# Runs both examples on the demo's simulated scan. The paper's must agree with the command line.
set -euo pipefail
spincue=$1 paper=$2 shot=$3
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$spincue" demo -o "$folder" >/dev/null
inputs=(-m "$folder/fitting.ply" "$folder/scan.pcd")

poses() { grep -o '"pose":[^"]*' || true; }
expected=$("$spincue" find --pipeline pcl --json "${inputs[@]}" | poses)
[[ -n $expected ]] || { echo "the pipeline found nothing"; exit 1; }
[[ $("$paper" "${inputs[@]}" | poses) == "$expected" ]] || { echo "the example differs"; exit 1; }
first=$("$shot" "${inputs[@]}" | poses)
[[ -n $first ]] || { echo "SHOT found nothing"; exit 1; }
[[ $("$shot" "${inputs[@]}" --threads 1 | poses) == "$first" ]] || { echo "SHOT varies"; exit 1; }
