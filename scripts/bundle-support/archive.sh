# The archive of gpu-check: the results folder, with a summary.
# shellcheck shell=bash disable=SC2154 # gpu-check sets the variables

write_summary() {
  local runs=("$results"/bench/*.json)
  echo "$device_name, $(<"$results/toolkit.txt")"
  if $small; then echo "A rehearsal at small sizes: the figures mean nothing."; fi
  if [[ -e ${runs[0]} ]]; then
    "$tunewright" speedups "${runs[@]}" --join "$results/bench.json"
    printf '%s\n' '' Targets: "  sorts of 64-bit keys from 2^24 keys, 1.10x cub; every sort, 0.99x cub." \
      "  at 2^26 elements, the half ops 92% of copy; softmax and transpose 85%."
  fi
  awk -F'\t' '{ ++count[$1] } $1 != "done" { notes = notes "  " $1 ": " $2 " (" $3 ")\n" }
    END { printf "\nSteps: %d done, %d skipped, %d failed\n%s",
      count["done"], count["skipped"], count["failed"], notes }' "$progress"
}

write_archive() {
  write_summary >"$results/summary.txt"
  tar -czf "$archive.partial" -C "$work" "$gpu"
  mv "$archive.partial" "$archive"
}

# On a fresh machine the archive is all that is known, and a new start would replace it.
restore_archive() {
  [[ -e $archive && ! -e $results ]] || return 0
  rm -rf "$results.partial"
  mkdir "$results.partial"
  tar -xzf "$archive" -C "$results.partial" --strip-components=1 "$gpu" ||
    fail 2 "$archive is not an archive of gpu-check, or is damaged: move it away"
  mv "$results.partial" "$results"
  echo "Going on from $archive."
}
