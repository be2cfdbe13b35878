#include "tuner/tune/spec_record.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/hash.h"

namespace tunewright::inline tune {

SpecRecord record_of(const Spec& spec) {
  SpecRecord record{fs::weakly_canonical(spec.file), digest(read_file(spec.callee.source)),
                    spec.callee.name, spec.reference.has_value()};
  for (const Parameter& parameter : spec.parameters) record.values.push_back(parameter.values);
  if (spec.baseline)
    record.baseline = spec.baseline_name != "baseline" ? spec.baseline_name : spec.baseline->name;
  return record;
}

void require_own_name(const Spec& spec, Database& database, const Context& context) {
  const std::vector<Database::DatedRun> runs = database.runs_with_specs();
  const auto latest = std::ranges::find(runs.rbegin(), runs.rend(), spec.name,
                                        [](const auto& row) { return row.run.definition.name; });
  if (latest == runs.rend()) return;
  const SpecRecord ours = record_of(spec);
  const std::string& other_file = latest->run.spec->file;
  if (other_file == ours.file) return;
  try {
    const Spec other = context.read_spec(other_file);
    const SpecRecord theirs = record_of(other);
    if (other.name != spec.name ||
        (theirs.callee == ours.callee && theirs.source_digest == ours.source_digest))
      return;
  } catch (const std::runtime_error&) {
    return;  // it has moved, and this may well be it
  }
  throw InputError(fmt::format(
      "{}: the database has the results of {} under the name '{}', and that spec tunes other code. "
      "Give one "
      "of them a name of its own, as in `name: {}_2`, or use another database with --db",
      spec.file.string(), other_file, spec.name, spec.name));
}

}  // namespace tunewright::inline tune
