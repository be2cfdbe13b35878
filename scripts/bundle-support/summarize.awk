# Sets the default and tuned entries of a bench report beside the project's speed targets.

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

function size_text(elements,    exponent) {
  exponent = int(log(elements) / log(2) + 0.5)
  return 2 ^ exponent == elements ? "2^" exponent : elements
}

# Adds a problem to a row: the figures of its default and of its winner.
function add(row, problem, of_default, of_winner) {
  if (!(row in entries)) rows[++row_count] = row
  if (!(row in entries) || of_winner < lowest[row]) lowest[row] = of_winner
  default_log_sum[row] += log(of_default)
  winner_log_sum[row] += log(of_winner)
  ++entries[row]
  tuned[row] += is_exact[problem]
}

function add_sort(problem,    words, row, elements) {
  split(problem, words, "/")
  elements = elements_of(problem)
  row = words[1] == "radix_sort_keys" ? words[2] " keys" : words[2] "/" words[3] " pairs"
  row = row ", " size_text(elements)
  add(row, problem, time_of[problem, "cub"] / time_of[problem, "default"],
    time_of[problem, "cub"] / time_of[problem, "tuned"])
  target[row] = "lowest 0.99"
  if (row ~ /64 keys/ && elements >= 2 ^ 24) target[row] = "winner 1.10, " target[row]
}

function add_bandwidth(problem, kernel,    row) {
  row = kernel ", " size_text(largest[kernel])
  add(row, problem, percent_of[problem, "default"], percent_of[problem, "tuned"])
  target[row] = "lowest " (kernel ~ /^(softmax|transpose)$/ ? 85 : 92)
}

# Prints the rows that were added since the last table.
function print_table(title, format,    row) {
  if (printed == row_count) return
  printf "\n%-27s %6s %8s %8s %8s  %s\n", title, "tuned", "default", "winner", "lowest", "target"
  while (printed < row_count) {
    row = rows[++printed]
    printf "  %-25s %6s " format " " format " " format "  %s\n", row, tuned[row] "/" entries[row],
      exp(default_log_sum[row] / entries[row]), exp(winner_log_sum[row] / entries[row]),
      lowest[row], target[row]
  }
}

$1 == "\"name\":" { name = value(); failed = 0; label = "" }
$1 == "\"error_occurred\":" { failed = 1 }
$1 == "\"real_time\":" { time = value() + 0 }
$1 == "\"percent_of_copy\":" { percent = value() + 0 }
$1 == "\"label\":" { label = value() }

/^    \}/ && failed { ++failures }

/^    \}/ && !failed {
  count = split(name, words, "/")
  contender = words[count - 1]
  problem = name
  sub(/\/[^\/]*\/manual_time$/, "", problem)
  time_of[problem, contender] = time
  percent_of[problem, contender] = percent
  if (contender == "tuned") {
    problems[++problem_count] = problem
    kernel_of[problem] = words[1]
    is_exact[problem] = label ~ /match=exact/
    if (elements_of(problem) > largest[words[1]]) largest[words[1]] = elements_of(problem)
  }
}

END {
  for (i = 1; i <= problem_count; ++i) {
    problem = problems[i]
    if (problem ~ /^radix_sort/ && (problem, "cub") in time_of && (problem, "default") in time_of)
      add_sort(problem)
  }
  print_table("Speed over stock CUB", "%8.3f")

  for (i = 1; i <= problem_count; ++i) {
    problem = problems[i]
    kernel = kernel_of[problem]
    if (kernel !~ /^(axpy|bias_gelu|dot|from_f32|to_f32|softmax|transpose)$/) continue
    if (elements_of(problem) == largest[kernel] && (problem, "default") in time_of)
      add_bandwidth(problem, kernel)
  }
  print_table("Percent of copy bandwidth", "%8.1f")
  if (failures) printf "\nEntries that failed or were skipped: %d\n", failures
}
