// Seeded: a failure prints its input, and comes back on every run.
#include <fmt/format.h>

#include <random>
#include <set>
#include <sstream>

#include "tests/support/scratch.h"
#include "tuner/search/strategy.h"
#include "tuner/support/clock.h"
#include "tuner/support/process.h"

namespace tunewright {
namespace {

// Leaves out most parentheses, so that precedence is tested too.
class RandomText {
 public:
  RandomText(unsigned seed, std::vector<std::string> atoms)
      : random_(seed), atoms_(std::move(atoms)) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string expression(int depth) {
    std::string text = logic(depth);
    if (below(8) != 0) return text;
    text += " if " + logic(depth);
    return text + " else " + expression(depth);
  }

 private:
  std::string pick(const std::vector<std::string>& choices) {
    return choices[below(choices.size())];
  }

  std::string chain(std::string (RandomText::*part)(int), int depth, std::size_t odds,
                    const std::vector<std::string>& joints) {
    std::string text = (this->*part)(depth);
    while (below(odds) == 0) {
      text += " " + pick(joints) + " ";
      text += (this->*part)(depth);
    }
    return text;
  }

  std::string logic(int depth) { return chain(&RandomText::comparison, depth, 5, {"and", "or"}); }

  std::string comparison(int depth) {
    std::string text = below(8) == 0 ? "not " : "";
    text += chain(&RandomText::arithmetic, depth, 4, {"<", "<=", ">", ">=", "==", "!="});
    if (below(12) != 0) return text;
    text += pick({" in [", " not in ["});
    return text + chain(&RandomText::arithmetic, 0, 2, {","}) + "]";
  }

  std::string arithmetic(int depth) {
    return chain(&RandomText::operand, depth, 3,
                 {"+", "-", "*", "/", "//", "%", "+", "-", "*", "/", "//", "%", "**", "<<", ">>",
                  "&", "|", "^"});
  }

  std::string operand(int depth) {
    std::string text = below(5) == 0 ? pick({"-", "-", "+", "~"}) : "";
    if (depth == 0 || below(3) != 0) return text + pick(atoms_);
    const std::string function =
        pick({"", "", "", "abs", "int", "float", "round", "floor", "ceil", "min", "max"});
    text += function + "(" + expression(depth - 1);
    return text + (function.starts_with('m') ? ", " + expression(depth - 1) : "") + ")";
  }

  std::mt19937 random_;
  std::vector<std::string> atoms_;
};

std::string our_answer(const std::string& text) {
  const Expression expression(text, {});
  try {
    const Value value = expression.evaluate({});
    if (const auto* real = std::get_if<double>(&value)) return fmt::format("float {:.17g}", *real);
    return fmt::format("{} {}", value.index() == 0 ? "bool" : "int", to_integer(value));
  } catch (const ExpressionError&) {
    return "error";
  }
}

TEST(ExpressionProperty, MeansWhatPythonMeans) {
  const int cases = repetitions(5000, 50'000);
  RandomText random(
      1, {"0", "1", "2", "3", "7", "32", "63", "1_000", "0x10", "True", "False", "0.0", "0.1",
          "2.5", "1e3", "1e300", "9007199254740993", "9223372036854775807"});
  std::vector<std::string> texts(cases);
  for (std::string& text : texts) text = random.expression(2);
  const Scratch scratch;
  const std::string oracle = TUNEWRIGHT_SOURCE_DIR "/tests/unit/python_oracle.py";
  const Completion python =
      run_command({find_program("python3").value(), "-W", "ignore", oracle,
                   scratch.write("cases", fmt::format("{}\n", fmt::join(texts, "\n")))},
                  {}, now_seconds() + 800);

  std::istringstream answers(python.log);
  int errors = 0;
  for (const std::string& text : texts) {
    std::string expected;
    std::getline(answers, expected);
    ASSERT_EQ(our_answer(text), expected) << text;
    errors += expected == "error" ? 1 : 0;
  }
  EXPECT_GT(errors, cases / 20);
  EXPECT_LT(errors, cases / 2);
}

Spec random_spec(unsigned seed, const Scratch& scratch) {
  RandomText random(seed, {"a", "b", "c", "d", "n", "1", "2", "5"});
  std::string yaml = "{name: s, backend: host, source: f.cpp, function: f, arguments: [],\n";
  yaml += "workloads: {n: [2, 3]}, parameters: {";
  for (const char* name : {"a", "b", "c", "d"}) {
    const std::size_t first = random.below(3);
    yaml += fmt::format("{}: {{from: {}, to: {}}}, ", name, first, first + random.below(4));
  }
  yaml += "}, constraints: [";
  for (std::size_t i = random.below(4); i > 0; --i) yaml += '"' + random.expression(1) + "\", ";
  scratch.write("f.cpp", "");
  return read_spec(scratch.write("spec.yaml", yaml + "]}"));
}

// Nothing if some configuration is neither ruled out nor decidable.
std::optional<std::vector<Configuration>> brute_force(const Spec& spec, const Workload& workload) {
  std::vector<Configuration> all(1), valid;
  for (const Parameter& parameter : spec.parameters) {
    std::vector<Configuration> longer;
    for (const Configuration& prefix : all) {
      for (const Value& value : parameter.values) longer.emplace_back(prefix).push_back(value);
    }
    all = longer;
  }
  for (const Configuration& configuration : all) {
    bool ruled_out = false, undecidable = false;
    for (const Expression& constraint : spec.constraints) {
      try {
        ruled_out |= !constraint.holds(spec.bind(configuration, workload, {}));
      } catch (const ExpressionError&) {
        undecidable = true;
      }
    }
    if (!ruled_out && undecidable) return std::nullopt;
    if (!ruled_out) valid.push_back(configuration);
  }
  return valid;
}

std::vector<Configuration> ask_all(StrategyKind kind, const Space& space) {
  std::vector<Configuration> asked;
  const std::unique_ptr<Strategy> strategy = make_strategy(kind, space, {}, 7);
  while (const std::optional<Point> point = strategy->ask())
    asked.push_back(space.configuration(*point));
  return asked;
}

TEST(SpaceProperty, HoldsExactlyWhatBruteForceFinds) {
  const Scratch scratch;
  int pruned = 0;
  for (int seed = 0; seed < repetitions(400, 3000); ++seed) {
    const Spec spec = random_spec(seed, scratch);
    SCOPED_TRACE(scratch.read("spec.yaml"));
    const Space space(spec, {spec.workloads[0]}, {});
    const auto expected = brute_force(spec, spec.workloads[0]);
    if (!expected) {
      ASSERT_THROW(space.count(), ExpressionError);
      continue;
    }
    pruned += !expected->empty() && expected->size() < space.cartesian_size() ? 1 : 0;
    ASSERT_EQ(ask_all(StrategyKind::exhaustive, space), *expected);
    if (seed % 10 == 0) {
      const std::vector<Configuration> drawn = ask_all(StrategyKind::random, space);
      ASSERT_EQ(std::multiset(drawn.begin(), drawn.end()),
                std::multiset(expected->begin(), expected->end()));
    }
    if (const auto other = brute_force(spec, spec.workloads[1])) {
      std::set<Configuration> either(expected->begin(), expected->end());
      either.insert(other->begin(), other->end());
      ASSERT_EQ(count_valid_anywhere(spec, {}), either.size());
    }
  }
  EXPECT_GT(pruned, 20);
}

}  // namespace
}  // namespace tunewright
