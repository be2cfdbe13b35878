// Random kernels and workloads. The library is held to a brute-force search that uses the tuner's
// own Space and launch, and a generated header to the library.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "tests/production/example_caches.h"
#include "tests/support/context.h"
#include "tests/support/project.h"
#include "tuner/device/bind.h"
#include "tuner/device/device_info.h"
#include "tuner/evaluate/definition.h"
#include "tuner/space/space.h"
#include "tuner/tunings/cache_records.h"
#include "tuner/tunings/query.h"

namespace tunewright {
namespace {

using tunings::Match;

constexpr std::array kConditions{"n % (block * items) == 0",
                                 "block * items <= n",
                                 "rows * items < 2**14 or mode == wide",
                                 "tile_bytes * rows <= device.l2_bytes",
                                 "n // items in [1, 4, 64, 1024] or n / block > 7.5",
                                 "1 < n / tile_bytes <= 2**18",
                                 "(rows if T == f16 else n) & (items - 1) == 0",
                                 "not 4096 // (n % 5) < block",
                                 "min(rows, n, 300) >= block >> 2",
                                 "ceil_div(n, block) >= device.multiprocessors // items",
                                 "n * n * rows * items > 0",
                                 "round(log2(n + 1)) != items + 6"};

CachedDevice gpu(const std::string& name, const std::string& architecture,
                 std::int64_t multiprocessors) {
  const DeviceModel model{"cuda", name, architecture, multiprocessors, 1 << 30};
  CachedDevice device{model, model_attributes(model)};
  device.attributes.insert(device.attributes.end(), {{"l2_bytes", multiprocessors << 16},
                                                     {"max_shared_bytes", integer(100'000)}});
  return device;
}

class RandomKernels : public Project {
 protected:
  std::size_t below(std::size_t count) { return random_() % count; }
  Workload random_workload(bool tuned) {
    const auto size = [&](int bits) {
      return integer(static_cast<std::int64_t>((1ULL << below(bits)) * (tuned ? 1 : 1 + below(3)) +
                                               (tuned || below(2) == 0 ? 0 : below(9))));
    };
    return {below(2) == 0 ? "f16" : "f32", size(tuned ? 24 : 34), size(tuned ? 10 : 18)};
  }

  Span random_span(const Workload& workload) {
    const double reach = below(5) == 0 ? 1 : std::exp2(below(20));
    const auto around = [&](const Value& size) {
      return Interval{to_double(size) / reach, to_double(size) * reach};
    };
    return {{{"n", around(workload[1])}, {"rows", around(workload[2])}},
            below(2) == 0 ? reach : HUGE_VAL};
  }

  // As the tuner does, it gives an entry only a configuration that is valid for the entry's
  // workload.
  void add_kernel() {
    const std::string text =
        fmt::format(R"yaml(name: k{}
backend: cuda
source: k.cu
kernel: k
template: [T]
parameters: {{block: [32, 128, 1024], items: [1, 2, 8], mode: [wide, plain]}}
default: {{block: 32, items: 2 if T == f16 else 1, mode: wide}}
derived: {{tile_bytes: block * items * sizeof(T)}}
requires: ["{}", rows != 77]  # so no workload is left that the default must fit
constraints: ["{}", "{}"]
workloads: {{T: [f16, f32], n: [1], rows: [77]}}
launch: {{block: block, grid: ["ceil_div(n, block * items)", rows // items], shared_bytes: rows * items}}
arguments: []
)yaml",
                    specs_.size(), below(2) == 0 ? "n % 2 == 0" : "true",
                    kConditions[below(kConditions.size())], kConditions[below(kConditions.size())]);
    write("k.cu", "");
    const Spec spec = read_test_spec(write("spec.yaml", text));
    CachedKernel kernel{define_kernel(spec, {})};
    std::set<std::pair<DeviceModel, Workload>> seen;
    for (int i = 0; i < 60; ++i) {
      const CachedDevice& device = cache_.devices[below(cache_.devices.size())];
      const Workload workload = random_workload(true);
      const Configuration configuration = Space(spec, {}, {}).configuration(below(18));
      if (!is_valid(spec, configuration, workload, device) ||
          !seen.emplace(device.model, workload).second)
        continue;
      CacheEntry entry{
          device.model, spec.name_workload(workload), spec.name_configuration(configuration), 1,
          2.0,          random_span(workload)};
      entry.static_shared_bytes = static_bytes(configuration);
      kernel.entries.push_back(entry);
      if (below(20) != 0) continue;
      entry.span = {{{"n", {.low = to_double(workload[1]) / 8}}}};
      entry.parameters.reset();
      kernel.failures.push_back({entry, "it failed", true, below(2) == 0});
    }
    cache_.kernels.push_back(kernel);
    specs_.push_back(spec);
  }

  static std::uint32_t static_bytes(const Configuration& configuration) {
    return configuration[2] == Value("plain") ? 48000 : 0;
  }

  static bool is_valid(const Spec& spec, const Configuration& configuration,
                       const Workload& workload, const CachedDevice& device) try {
    const Bindings bindings = spec.bind(configuration, workload, device.attributes);
    const LaunchShape shape = bind_launch(spec, spec.launch, bindings)[0];
    return spec.unmet_requirement(workload, device.attributes) == nullptr &&
           Space(spec, {workload}, device.attributes).violated(configuration) == nullptr &&
           shape.grid[0] <= INT32_MAX && shape.grid[1] <= 65535 &&
           shape.shared_bytes + static_bytes(configuration) <= 100'000;
  } catch (const ExpressionError&) {
    return false;
  }

  // Models differ by far more than sizes can.
  static double remoteness(const CacheEntry& entry, const Workload& workload,
                           const DeviceModel& device) {
    double growth = 1;
    for (const std::size_t axis : {1, 2}) {
      const auto& [name, tuned] = entry.workload[axis];
      const double asked = to_double(workload[axis]);
      if (asked < entry.span.intervals.at(name).low || asked > entry.span.intervals.at(name).high)
        return INFINITY;
      growth *= std::max(asked / to_double(tuned), 1.0);
    }
    const auto gap = [](double a, double b) { return std::abs(std::log(a / b)); };
    const double size = gap(to_double(entry.workload[1].second), to_double(workload[1])) +
                        gap(to_double(entry.workload[2].second), to_double(workload[2]));
    if (entry.device.architecture != device.architecture ||
        entry.workload[0].second != workload[0] || growth > entry.span.most_growth)
      return INFINITY;
    return size + 1e4 * gap(static_cast<double>(entry.device.multiprocessors),
                            static_cast<double>(device.multiprocessors));
  }

  Match check_against_brute_force(std::size_t k, const CachedDevice& device,
                                  const Workload& workload) const {
    const Spec& spec = specs_[k];
    double nearest = INFINITY;
    bool default_failed = false;
    const auto is_alike = [&](const CacheEntry& entry) {
      return entry.device.architecture == device.model.architecture;
    };
    const bool was_tuned = std::ranges::any_of(cache_.kernels[k].entries, is_alike);
    for (const auto& [record, reason, of_default, is_wrong_result] : cache_.kernels[k].failures) {
      default_failed |= (was_tuned ? is_alike(record) : is_wrong_result) &&
                        record.workload[0].second == workload[0] &&
                        to_double(workload[1]) >= record.span.intervals.at("n").low;
    }
    for (const CacheEntry& entry : cache_.kernels[k].entries) {
      const double distance = remoteness(entry, workload, device.model);
      if (distance < nearest && is_valid(spec, values_of(*entry.parameters), workload, device))
        nearest = distance;
    }
    const Answer answer = tunewright::query({cache_.devices, {cache_.kernels[k]}}, spec.name,
                                            device, spec.name_workload(workload));
    const Configuration defaults{integer(32), integer(workload[0] == Value("f16") ? 2 : 1), "wide"};
    if (answer.match == Match::unsupported) {
      EXPECT_TRUE(std::isinf(nearest) &&
                  (default_failed || !is_valid(spec, defaults, workload, device)));
      return answer.match;
    }
    const Configuration chosen = values_of(*answer.parameters);
    EXPECT_TRUE(is_valid(spec, chosen, workload, device));
    EXPECT_EQ(
        answer.launch.grid.x,
        bind_launch(spec, spec.launch, spec.bind(chosen, workload, device.attributes))[0].grid[0]);
    if (!answer.entry) {
      EXPECT_TRUE(std::isinf(nearest) && chosen == defaults && !default_failed &&
                  answer.match == Match::none);
      return answer.match;
    }
    EXPECT_NEAR(remoteness(*answer.entry, workload, device.model), nearest, 1e-9);
    EXPECT_EQ(answer.match, answer.entry->device != device.model ? Match::architecture
                            : nearest == 0                       ? Match::exact
                                                                 : Match::nearest);
    return answer.match;
  }

  std::mt19937_64 random_{1};
  std::vector<Spec> specs_;
  TuningCache cache_{
      {gpu("Large", "sm_90", 132), gpu("Small", "sm_90", 78), gpu("Older", "sm_80", 108)}};
  const std::vector<CachedDevice> callers_{cache_.devices[0], cache_.devices[1],
                                           gpu("Unseen", "sm_90", 114),
                                           gpu("Newer", "sm_120", 170)};
};

TEST_F(RandomKernels, AnUntunedSizeGetsTheNearestEntryThatIsValidForIt) {
  std::map<Match, int> matches;
  for (int k = 0; k < repetitions(30, 400); ++k) {
    add_kernel();
    for (int i = 0; i < 100 && !HasFailure(); ++i) {
      const CachedDevice& device = callers_[below(callers_.size())];
      const Workload workload = random_workload(i % 4 == 0);
      SCOPED_TRACE(read("spec.yaml") + device.model.name + " " +
                   to_text(specs_[k].name_workload(workload)));
      ++matches[check_against_brute_force(k, device, workload)];
    }
  }
  EXPECT_EQ(matches.size(), 5);
}

TEST_F(RandomKernels, AGeneratedHeaderChoosesAsTheLibraryDoes) {
  std::string
      program =
          "#include \"tunings.hpp\"\nusing namespace tunewright::tunings;\nDevice devices[4];\n",
      calls, questions, expected;
  // With a little less memory than was tuned on, which makes no other model.
  for (std::size_t i = 0; i < callers_.size(); ++i) {
    const DeviceModel& model = callers_[i].model;
    calls += fmt::format(
        "devices[{0}].model = {{\"cuda\", \"{1}\", \"{2}\", {3}, 1000 << 20}};\n"
        "devices[{0}].attributes = {{{{\"l2_bytes\", {3} << 16}}, {{\"max_shared_bytes\", "
        "100000}}}};\n",
        i, model.name, model.architecture, model.multiprocessors);
  }
  calls += R"(const auto show = [](auto winner, const auto& found) {
    std::printf("%d %d %s %u %d ", winner.block, winner.items, winner.mode.data(), found.launch().grid.x, found.derived().tile_bytes.template as<int>());
  };
  std::FILE* questions = std::fopen("questions", "r");
  for (long k, device, half, n, rows; std::fscanf(questions, "%ld %ld %ld %ld %ld", &k, &device, &half, &n, &rows) == 5;) {
)";
  for (int k = 0; k < repetitions(6, 30); ++k) {
    add_kernel();
    calls += fmt::format(
        "if (k == {0}) std::puts(match_name(half ? k{0}::dispatch<__half>(devices[device], {{n, "
        "rows}}, show)"
        " : k{0}::dispatch<float>(devices[device], {{n, rows}}, show)));\n",
        k);
    for (int i = 0; i < 200; ++i) {
      const std::size_t device = below(callers_.size());
      const Workload workload = random_workload(i % 4 == 0);
      questions += fmt::format("{} {} {:d} {} {}\n", k, device, workload[0] == Value("f16"),
                               to_text(workload[1]), to_text(workload[2]));
      const Answer answer = tunewright::query({cache_.devices, {cache_.kernels[k]}}, specs_[k].name,
                                              callers_[device], specs_[k].name_workload(workload));
      for (const auto& [name, value] : answer.parameters.value_or(NamedValues()))
        expected += to_text(value) + " ";
      if (answer.parameters)
        expected += fmt::format("{} {} ", answer.launch.grid.x, to_text(answer.derived[0].second));
      expected += fmt::format("{}\n", match_name(answer.match));
    }
  }
  write("questions", questions);
  write("tunings.twc", encode_cache(cache_));
  write("use.cpp", program + "int main() {\n" + calls + "}}");
  ASSERT_EQ(run("export --cache tunings.twc -o tunings.hpp").status, 0);
  const Outcome built =
      run_program({"c++", "-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "use.cpp"});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(run_program({"./a.out"}).out, expected);
}

}  // namespace
}  // namespace tunewright
