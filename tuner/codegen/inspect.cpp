#include "tuner/codegen/inspect.h"

#include <algorithm>
#include <sstream>

#include "tuner/codegen/cpp_text.h"
#include "tuner/codegen/header.h"
#include "tuner/codegen/held_symbols.h"
#include "tuner/expression/operators.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/json.h"
#include "tuner/tunings/cache_records.h"

namespace tunewright::inline codegen {
namespace {

std::set<Json::Value> records_in(std::string_view binary) {
  const std::string start = std::string(kRecordMark) + '{';
  std::set<Json::Value> records;
  for (std::size_t at = 0; (at = binary.find(start, at)) != std::string_view::npos;) {
    at += kRecordMark.size();
    records.insert(parse_json(binary.substr(at, binary.find('\0', at) - at)));
  }
  return records;
}

// JSON does not keep the order of names.
NamedValues in_order(const Json::Value& names, const Json::Value& values) {
  NamedValues ordered;
  for (const Json::Value& name : names) {
    if (values.isMember(name.asString()))
      ordered.emplace_back(name.asString(), value_from_json(values[name.asString()]));
  }
  return ordered;
}

NamedValues with_names(const Json::Value& record, const char* list,
                       const std::vector<Value>& values) {
  NamedValues named;
  for (Json::ArrayIndex i = 0; i < values.size(); ++i) {
    const Json::Value &name = record[list][i], &flags = record["flags"];
    const bool is_flag = std::count(flags.begin(), flags.end(), name) != 0;
    named.emplace_back(name.asString(), is_flag ? Value(is_true(values[i])) : values[i]);
  }
  return named;
}

CodeVerdict judge_code(const HeldTuning& tuning, const std::optional<MachineCode>& code) {
  if (tuning.code_hash.empty()) return CodeVerdict::never_timed;
  if (!code) return CodeVerdict::not_compared;
  const auto built = code->find(tuning.architecture);
  if (built == code->end()) return CodeVerdict::no_machine_code;
  std::istringstream kernels(tuning.code_hash);
  for (std::string hash; std::getline(kernels, hash, '+');) {
    if (!built->second.contains(hash)) return CodeVerdict::mismatch;
  }
  return CodeVerdict::confirmed;
}

bool is_listed(const HeldSymbol& symbol, const std::vector<HeldTuning>& tunings) {
  const auto same = [](const Value& a, const Value& b) { return compare(Operator::equal, a, b); };
  return std::ranges::any_of(tunings, [&](const HeldTuning& tuning) {
    return cpp_identifier(tuning.kernel) == symbol.kernel && tuning.parameters &&
           std::ranges::equal(values_of(tuning.workload), symbol.compiled_axes, same) &&
           std::ranges::equal(values_of(*tuning.parameters), symbol.parameters, same);
  });
}

std::vector<HeldTuning> tunings_in(std::string_view binary, const Context& context) {
  const std::set<Json::Value> records = records_in(binary);
  std::map<const Backend*, std::optional<MachineCode>> code;
  std::vector<HeldTuning> tunings;
  for (const Json::Value& record : records) {
    const Backend* backend = context.find_backend(record["backend"].asString());
    if (backend != nullptr && !code.contains(backend))
      code[backend] = backend->machine_code_in(binary);
    for (const Json::Value& variant : record["variants"]) {
      HeldTuning& tuning =
          tunings.emplace_back(HeldTuning{record["kernel"].asString(),
                                          in_order(record["compiled_axes"], record["workload"]),
                                          {},
                                          variant["architecture"].asString(),
                                          variant["code_hash"].asString(),
                                          variant["toolkit"].asString()});
      if (!variant["parameters"].isNull())
        tuning.parameters = in_order(record["parameters"], variant["parameters"]);
      tuning.verdict = judge_code(tuning, code[backend]);
    }
  }
  for (const HeldSymbol& symbol : held_symbols_in(binary)) {
    const auto record = std::ranges::find_if(records, [&](const Json::Value& other) {
      return cpp_identifier(other["kernel"].asString()) == symbol.kernel;
    });
    if (record == records.end() || is_listed(symbol, tunings)) continue;
    tunings.push_back({(*record)["kernel"].asString(),
                       with_names(*record, "compiled_axes", symbol.compiled_axes),
                       with_names(*record, "parameters", symbol.parameters)});
  }
  std::ranges::stable_sort(tunings, {}, [](const HeldTuning& tuning) {
    return std::tie(tuning.kernel, tuning.workload);
  });
  return tunings;
}

}  // namespace

std::vector<HeldTuning> inspect_binary(const std::filesystem::path& file, const Context& context) {
  const std::string binary = read_file(file);
  if (!binary.starts_with("\177ELF") && !binary.starts_with("!<arch>")) {
    throw InputError(file.string() + " is not a program, a library or an object file");
  }
  try {
    return tunings_in(binary, context);
  } catch (const std::exception& error) {
    throw InputError(file.string() + ": the record of its tunings is damaged: " + error.what());
  }
}

}  // namespace tunewright::inline codegen
