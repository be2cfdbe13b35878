// Benchmark runs for tests, as Google Benchmark writes them.
#pragma once

#include <fmt/format.h>

#include <random>

#include "tests/support/project.h"

namespace tunewright {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

inline const std::string kAwkwardName = "=1+1 </script><img src=x> \"a\", 'b'); | c* [d](e)";

inline Json::Value row_of(const std::string& name, double time, const std::string& unit = "ns") {
  Json::Value row;
  row["name"] = row["run_name"] = name;
  row["run_type"] = "iteration";
  row["real_time"] = row["cpu_time"] = time;
  row["time_unit"] = unit;
  return row;
}

inline Json::Value failed_row(const std::string& name, const std::string& message) {
  Json::Value row = row_of(name, 0);
  row["error_occurred"] = true;
  row["error_message"] = message;
  return row;
}

inline std::string run_file(const std::vector<Json::Value>& rows, const Json::Value& context = {}) {
  Json::Value json;
  json["context"] = context;
  json["benchmarks"] = json_array(rows);
  return compact_json(json);
}

inline std::vector<std::string> fields_of(const Json::Value& list, const char* field = "name") {
  std::vector<std::string> values;
  for (const Json::Value& item : list) values.push_back(item[field].asString());
  return values;
}

// A team's history.db. Night N is N days into 2026, at the commit cN.
class Nights : public Project {
 protected:
  // `time` with 1% of noise.
  double noisy(double time) { return time * (0.985 + 0.03 * std::ldexp(random_(), -32)); }

  std::string write_night(int night, const std::vector<Json::Value>& rows) {
    context_["date"] =
        fmt::format("2026-{:02}-{:02}T02:00:00+00:00", night / 28 + 1, night % 28 + 1);
    context_["commit"] = fmt::format("c{}", night);
    return write(fmt::format("{}.json", night), run_file(rows, context_));
  }

  // Adds `count` more nights, each with the rows that `rows_of()` then gives.
  template <class Rows>
  void add_nights(int count, Rows rows_of) {
    Command words{"track", "add", "--db", "history.db"};
    for (int i = 0; i < count; ++i) words.push_back(write_night(nights_++, rows_of()));
    const Outcome added = run_words(words);
    ASSERT_EQ(added.status, 0) << added.err;
  }

  // The same, of one benchmark beside the unchanging "copy".
  void add_level(int count, double time, const std::string& name = "sort") {
    add_nights(count,
               [&] { return std::vector{row_of(name, noisy(time)), row_of("copy", noisy(50))}; });
  }

  Outcome check(const std::string& more = {}) const {
    return run("track check --db history.db --json " + more);
  }
  Outcome accept(const std::string& more) const {
    return run("track accept --db history.db --note intended " + more);
  }

  Json::Value context_ = parse_json(R"({"cuda_device": "Card A"})");

 private:
  std::mt19937 random_;
  int nights_ = 0;
};

}  // namespace tunewright
