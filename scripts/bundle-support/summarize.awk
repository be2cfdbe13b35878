# Sets the tuned entries of a bench report beside the project's speed targets.

function value(    text) {
  text = $0
  sub(/^[^:]*: "?/, "", text)
  sub(/"?,?$/, "", text)
  return text
}

# The product of the sizes in a problem's name.
function elements_of(problem,    parts, count, i, product) {
  product = 1
  count = split(problem, parts, /[\/:]/)
  for (i = 1; i < count; ++i) if (parts[i] ~ /^(n|rows|columns)$/) product *= parts[i + 1]
  return product
}

function add(row, problem, figure) {
  if (!(row in entries) || figure < lowest[row]) lowest[row] = figure
  if (figure > highest[row]) highest[row] = figure
  log_sum[row] += log(figure)
  ++entries[row]
  tuned[row] += is_exact[problem]
}

function print_row(row, title, format, target) {
  if (!(row in entries)) return
  printf "  %-29s %7s " format " " format " " format "  %s\n", title, tuned[row] "/" entries[row],
    lowest[row], exp(log_sum[row] / entries[row]), highest[row], target
}

function print_copy_rows(kernels, target,    names, count, i, name) {
  count = split(kernels, names)
  for (i = 1; i <= count; ++i) {
    name = names[i]
    print_row(name, sprintf("%s, %d elements", name, largest[name]), "%7.1f", "lowest " target)
  }
}

$1 == "\"cuda_device\":" { device = value() }
$1 == "\"name\":" { name = value(); failed = 0; label = "" }
$1 == "\"error_occurred\":" { failed = 1 }
$1 == "\"real_time\":" { time = value() + 0 }
$1 == "\"percent_of_copy\":" { percent = value() + 0 }
$1 == "\"label\":" { label = value() }

/^    \}/ && name != "" {
  if (failed) {
    ++failures
  } else if (sub(/\/cub\/manual_time$/, "", name)) {
    cub_time[name] = time
  } else if (sub(/\/tuned\/manual_time$/, "", name)) {
    tuned_time[name] = time
    percent_of_copy[name] = percent
    is_exact[name] = label ~ /match=exact/
    split(name, words, "/")
    kernel_of[name] = words[1]
    type_of[name] = words[2]
    if (elements_of(name) > largest[words[1]]) largest[words[1]] = elements_of(name)
  }
}

END {
  for (problem in tuned_time) {
    kernel = kernel_of[problem]
    if (kernel !~ /^radix_sort/) {
      if (elements_of(problem) == largest[kernel]) add(kernel, problem, percent_of_copy[problem])
    } else if (problem in cub_time) {
      speedup = cub_time[problem] / tuned_time[problem]
      add("sorts", problem, speedup)
      if (kernel == "radix_sort_keys") add(type_of[problem], problem, speedup)
    }
  }

  printf "%-31s %7s %7s %7s %7s  %s\n", device, "tuned", "lowest", "mean", "highest", "target"
  print "Speed over stock CUB"
  split("u64 i64 f64", types)
  for (i = 1; i in types; ++i) print_row(types[i], types[i] " keys", "%7.3f", "mean 1.10")
  print_row("sorts", "every sort", "%7.3f", "lowest 0.99")
  print "Percent of copy bandwidth"
  print_copy_rows("axpy bias_gelu dot from_f32 to_f32", 92)
  print_copy_rows("softmax transpose", 85)
  if (failures) printf "Entries that failed or were skipped: %d\n", failures
}
