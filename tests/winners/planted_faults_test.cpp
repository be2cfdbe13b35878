// Generated kernels with faults at random sizes go through random runs, edits and exports. The test
// knows every fault, so it can hold each look-up both to what the tuner has seen and to the truth.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <iostream>
#include <random>

#include "tests/support/project.h"
#include "tuner/store/database.h"
#include "tuner/tunings/collect.h"
#include "tuner/tunings/query.h"

namespace tunewright {
namespace {

struct Fault {
  enum Kind {
    none,
    tail,
    above,
    below,
    empty,
    large_and_odd,
    window,
    kept_input,
    alignment,
    poison,
    counter
  };
  static constexpr std::array kNames{"none",      "tail",          "above",  "below",
                                     "empty",     "large and odd", "window", "kept input",
                                     "alignment", "poison",        "counter"};

  Kind kind = none;
  long size = 0;

  auto operator<=>(const Fault&) const = default;

  long tile() const { return 2L << size % 4; }

  bool shows_at(long n) const {
    switch (kind) {
      case none: return false;
      case tail: return n % tile() != 0;
      case above: return n > size;
      case below: return n > 0 && n < size;
      case empty: return n == 0;
      case large_and_odd: return n > size && n % 2 == 1;
      case window: return n >= size && n <= size + size / 8;
      default: return n > 0;
    }
  }

  // It is C++, and sees `y`, `x` and `n`.
  std::string condition() const {
    switch (kind) {
      case none: return "false";
      case tail: return fmt::format("n % {} != 0", tile());
      case above: return fmt::format("n > {}", size);
      case below: return fmt::format("n > 0 && n < {}", size);
      case empty: return "n == 0";
      case large_and_odd: return fmt::format("n > {} && n % 2 == 1", size);
      case window: return fmt::format("n >= {} && n <= {}", size, size + size / 8);
      case kept_input:
        return "n > 0 && [&] { static long size; static float first; if (size != n) size = n, "
               "first = *x; return first != *x; }()";
      case alignment: return "n > 0 && reinterpret_cast<unsigned long>(x) % 16 != 0";
      case poison: return "n > 0 && *y > 1e9";
      default: return "[] { static unsigned char calls; return ++calls == 0; }()";
    }
  }
};

class PlantedFaults : public Project {
 protected:
  static constexpr std::size_t kVariants = 5;

  std::size_t below(std::size_t count) { return random_() % count; }
  long random_size(double bits) {
    return std::lround(std::exp2(bits * static_cast<double>(below(1000)) / 1000));
  }

  // The default is right more often, and has only faults of size.
  Fault random_fault(std::size_t id) {
    if (below(id == 0 ? 2 : 5) == 0) return {};
    return {static_cast<Fault::Kind>(1 + below(id == 0 ? Fault::window : Fault::counter)),
            random_size(16)};
  }

  void write_kernel() const {
    std::string conditions;
    for (std::size_t id = 0; id < kVariants; ++id)
      conditions +=
          fmt::format("  if constexpr (id == {}) is_wrong = {};\n", id, faults_[id].condition());
    write("f.cpp", fmt::format(R"(#include <chrono>
void twice(float* y, const float* x, long n) {{ for (long i = 0; i < n; ++i) y[i] = 2 * x[i]; }}
template <int id> void f(float* y, const float* x, long n) {{
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(40 * ({} - id));
  bool is_wrong;
{}  for (long i = 0; i < n; ++i) y[i] = 2 * x[i];
  if (is_wrong) y[n / 2] = -7;
  while (std::chrono::steady_clock::now() < end) {{}}
}}
)",
                               kVariants - 1, conditions));
  }

  void begin_kernel() {
    for (const char* file : {"results.db", "tunings.twc"}) fs::remove(path(file));
    seen_.clear();
    last_run_ = 0;
    for (std::size_t id = 0; id < kVariants; ++id) faults_[id] = random_fault(id);
    write_kernel();
    tune_new_sizes();
  }

  void tune_new_sizes() {
    std::set<long> sizes;
    for (std::size_t count = 1 + below(3); sizes.size() < count;)
      sizes.insert(below(2) == 0 ? 16L << below(11) : 15 + random_size(14));
    write(
        "spec.yaml",
        fmt::format(
            R"({{name: f, backend: host, source: f.cpp, function: f, template: [id], measure: {{cache: warm}},
parameters: {{id: {{from: 0, to: {}}}}}, workloads: {{n: [{}]}}, reference: {{function: twice}},
arguments: [{{name: y, type: f32, size: n, role: out}}, {{name: x, type: f32, size: n, role: in}}, {{name: n, type: i64, value: n}}]}})",
            kVariants - 1, fmt::join(sizes, ", ")));
    tune_and_note_failures("");
  }

  void tune_and_note_failures(const std::string& options) {
    const Outcome outcome = tune(options);
    ASSERT_LE(outcome.status, 1) << outcome.err;
    const auto note = [&](std::size_t id, long n) { seen_.emplace(id, faults_[id], n); };
    const Json::Value results = outcome.json()["results"];
    for (const Json::Value& result : results) {
      for (const Json::Value& failure : result["failures"])
        note(failure["configuration"]["id"].asUInt(), failure["workload"]["n"].asInt64());
    }
    const std::string failed = query(fmt::format(
        "SELECT json_group_array(json_array(configuration ->> 'id', workload ->> 'n')) FROM trials "
        "WHERE status != 'ok' AND rejected_under = '' AND run > {}",
        last_run_));
    for (const Json::Value& row : parse_json(failed)) note(row[0].asUInt(), row[1].asInt64());
    last_run_ = std::stol(query("SELECT max(id) FROM runs"));
  }

  void take_a_step() {
    switch (below(4)) {
      case 0: return tune_new_sizes();
      case 1:
        return tune_and_note_failures(
            fmt::format("--budget {} --seed {}", 1 + below(kVariants), below(100)));
      case 2: write("f.cpp", read("f.cpp") + "// a remark\n"); break;
      default:
        const std::size_t id = below(kVariants);
        faults_[id] = random_fault(id);
        std::erase_if(seen_, [&](const auto& seen) { return std::get<0>(seen) == id; });
        write_kernel();
    }
    if (below(2) == 0) tune_new_sizes();
  }

  // A quarter of the sizes are those at which something has failed.
  long random_question() {
    if (!seen_.empty() && below(4) == 0)
      return std::get<2>(*std::next(seen_.begin(), static_cast<long>(below(seen_.size()))));
    return below(50) == 0 ? 0 : random_size(18);
  }

  void export_and_look_up(int count) {
    const Outcome exported = run(below(4) == 0 ? "export --db results.db -o tunings.twc --replace"
                                               : "export --db results.db -o tunings.twc");
    ASSERT_LE(exported.status, 1) << exported.err;
    const TuningCache cache = read_cache(path("tunings.twc"));
    const KernelQueries queries(cache, "f", cache.devices.at(0));
    for (int i = 0; i < count; ++i) judge(random_question(), queries);
  }

  void judge(long n, const KernelQueries& queries) {
    const Answer answer = queries.ask({{"n", std::int64_t{n}}});
    ++answers_[!answer.parameters ? "unsupported" : answer.entry ? "an entry" : "the default"];
    if (!answer.parameters) return;
    const auto id = static_cast<std::size_t>(to_integer(answer.parameters->at(0).second));
    ASSERT_FALSE(seen_.contains({id, faults_[id], n}))
        << "id=" << id << " n=" << n << "\n"
        << read("f.cpp") << run("cache show tunings.twc").out;
    if (answer.entry) {
      const auto [low, high] = answer.entry->span.intervals.at("n");
      ASSERT_TRUE(low <= static_cast<double>(n) && static_cast<double>(n) <= high);
    }
    if (!faults_[id].shows_at(n)) return;
    ++wrong_[fmt::format("{}, fault '{}'", answer.entry ? "an entry" : "the default",
                         Fault::kNames[faults_[id].kind])];
    // Only a fault that lies wholly between two checks can hide in a span.
    ASSERT_TRUE(!answer.entry || faults_[id].kind == Fault::window)
        << "id=" << id << " n=" << n << "\n"
        << read("f.cpp") << run("cache show tunings.twc").out;
  }

  std::mt19937_64 random_{15};
  std::array<Fault, kVariants> faults_;
  std::set<std::tuple<std::size_t, Fault, long>> seen_;  // to fail, by the tuner
  long last_run_ = 0;
  std::map<std::string, int> answers_, wrong_;
};

TEST_F(PlantedFaults, NoLookUpGivesWhatIsKnownToFailOrWasNotChecked) {
  constexpr int kLookUps = 10'000, kSteps = 5;
  const int kernels = repetitions(8, 50);
  for (int kernel = 0; kernel < kernels; ++kernel) {
    SCOPED_TRACE(kernel);
    ASSERT_NO_FATAL_FAILURE(begin_kernel());
    for (int step = 0; step < kSteps; ++step) {
      if (step > 0) {
        ASSERT_NO_FATAL_FAILURE(take_a_step());
      }
      ASSERT_NO_FATAL_FAILURE(export_and_look_up(kLookUps / kernels / kSteps));
    }
  }
  for (const auto& [answer, count] : answers_)
    std::cout << count << " look-ups gave " << answer << "\n";
  for (const auto& [cause, count] : wrong_)
    std::cout << count << " would be wrong: " << cause << "\n";
  EXPECT_EQ(answers_.size(), 3);
  EXPECT_GT(answers_["an entry"], kLookUps / 4);
}

}  // namespace
}  // namespace tunewright
