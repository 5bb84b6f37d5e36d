#!/usr/bin/env bash
# Induces from the words of each corpus in $ESPALIER_DATA with three seeds, and
# prints sentence F1 on its dev trees, with the time and memory of learning.
# Arguments go to "espalier induce". Needs GNU time and python3.
#
#   CORPORA  the corpora to run (default: all five)
#   SCORER   a command that takes GOLD PRED and prints JSON (default: espalier's own)
set -euo pipefail
data=${ESPALIER_DATA:?set ESPALIER_DATA to the folder of corpora}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
go build -C "$(dirname "$0")/.." -o "$work/espalier" ./cmd/espalier
read -ra scorer <<<"${SCORER:-$work/espalier eval --quiet --json}"

printf 'corpus\tseed\tF1\tseconds\tMB\n'
for corpus in ${CORPORA:-wsj craft gum japanese sinica}; do
	text=("$data/$corpus/train.mrg")
	[[ $corpus == wsj ]] && text+=("$data/wsj/extra.tagged")
	for seed in 1 2 3; do
		command time -o "$work/cost" -f '%e %M' "$work/espalier" induce "${text[@]}" -o "$work/model.esp" --quiet --seed "$seed" "$@"
		"$work/espalier" parse "$work/model.esp" "$data/$corpus/dev.mrg" --quiet >"$work/parsed"
		f1=$("${scorer[@]}" "$data/$corpus/dev.mrg" "$work/parsed" | python3 -c 'import json, sys; print(json.load(sys.stdin)["sentence_f1"])')
		read -r seconds kilobytes <"$work/cost"
		printf '%s\t%s\t%s\t%s\t%s\n' "$corpus" "$seed" "$f1" "$seconds" "$((kilobytes / 1024))"
	done
done
