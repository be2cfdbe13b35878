// Seeded: a failure prints its input, and comes back on every run.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <random>
#include <set>
#include <sstream>

#include "tests/support/context.h"
#include "tests/support/scratch.h"
#include "tuner/space/space.h"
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

// Long runs, values out of order, floats among integers, names, and integers beyond 2^53.
constexpr std::array<std::string_view, 10> kValueLists{"[0, 1]",
                                                       "[2]",
                                                       "[1, 2, 3]",
                                                       "{from: -2, to: 2}",
                                                       "{from: 1, to: 19}",
                                                       "{from: 12, to: 1, step: -1}",
                                                       "[4, 1, 9, 2, 7, 3, 8, 5, 6, 0]",
                                                       "[1, 0.5, 1.0, 2]",
                                                       "[3, 2**31, 2**53 + 1]",
                                                       "[f16, f32, 1]"};

Spec random_spec(unsigned seed, const Scratch& scratch) {
  RandomText random(seed, {"a", "b", "c", "d", "a", "b", "c", "d", "n", "0x1", "0x2", "0x5",
                           "(a + c + b)", "(d * a * c)", "ceil_div(b, c)", "round_up(d, 2)",
                           "min(a, b, 3)", "log2(a)", "(d == f16)"});
  std::string yaml = "{name: s, backend: host, source: f.cpp, function: f, arguments: [],\n";
  yaml += "workloads: {n: [2, 3]}, parameters: {";
  const std::size_t unusual = random.below(4);  // more than one would slow brute force
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t list = i == unusual ? 4 + random.below(6) : random.below(4);
    yaml += fmt::format("{}: {}, ", "abcd"[i], kValueLists[list]);
  }
  yaml += "}, constraints: [";
  for (std::size_t i = random.below(4); i > 0; --i) {
    yaml += '"' + random.expression(static_cast<int>(random.below(2))) + "\", ";
  }
  scratch.write("f.cpp", "");
  return read_test_spec(scratch.write("spec.yaml", yaml + "]}"));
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
    const Bindings bindings = spec.bind(configuration, workload, {});
    bool ruled_out = false, undecidable = false;
    for (const Expression& constraint : spec.constraints) {
      try {
        ruled_out = ruled_out || !is_true(evaluate_node(constraint.root(), bindings));
      } catch (const ExpressionError&) {
        undecidable = true;
      }
    }
    if (!ruled_out && undecidable) return std::nullopt;
    if (!ruled_out) valid.push_back(configuration);
  }
  return valid;
}

std::vector<Configuration> configurations_of(const Space& space, const std::vector<Point>& points) {
  std::vector<Configuration> configurations;
  configurations.reserve(points.size());
  for (const Point point : points) configurations.push_back(space.configuration(point));
  return configurations;
}

void expect_other_answers_agree(const Space& space, const std::vector<Point>& points) {
  EXPECT_EQ(space.count(), points.size());
  const Point middle = space.cartesian_size() / 2;
  std::vector<Point> visited;
  space.for_each([&](Point point) { return visited.push_back(point), true; }, middle);
  EXPECT_EQ(visited, std::vector(std::ranges::lower_bound(points, middle), points.end()));
  EXPECT_EQ(space.default_point(), points.empty() ? std::nullopt : std::optional(points[0]));
  for (int draw = 0; draw < 5; ++draw) {
    const std::optional<Point> point = space.sample(1, draw);
    EXPECT_TRUE(point ? std::ranges::binary_search(points, *point) : points.empty());
  }
}

TEST(SpaceProperty, HoldsExactlyWhatBruteForceFinds) {
  const Scratch scratch;
  int pruned = 0, undecidable = 0;
  for (int seed = 0; seed < repetitions(600, 10'000) && !HasFailure(); ++seed) {
    const Spec spec = random_spec(seed, scratch);
    SCOPED_TRACE(scratch.read("spec.yaml"));
    const Space space(spec, {spec.workloads[0]}, {});
    const auto expected = brute_force(spec, spec.workloads[0]);
    if (!expected) {
      ++undecidable;
      EXPECT_THROW(space.count(), ExpressionError);
      EXPECT_THROW(space.list(SIZE_MAX), ExpressionError);
      EXPECT_THROW(count_valid_anywhere(spec, {}), ExpressionError);
      continue;
    }
    pruned += !expected->empty() && expected->size() < space.cartesian_size() ? 1 : 0;
    EXPECT_EQ(space.count(3), std::min<std::size_t>(expected->size(), 3));
    EXPECT_TRUE(expected->empty() || !space.list(expected->size() - 1));
    const std::vector<Point> points = space.list(expected->size()).value();
    ASSERT_EQ(configurations_of(space, points), *expected);
    expect_other_answers_agree(space, points);
    if (const auto other = brute_force(spec, spec.workloads[1])) {
      std::set<Configuration> either(expected->begin(), expected->end());
      either.insert(other->begin(), other->end());
      EXPECT_EQ(count_valid_anywhere(spec, {}).valid, either.size());
      EXPECT_EQ(Space(spec, spec.workloads, {}).count(),
                expected->size() + other->size() - either.size());
    }
  }
  EXPECT_GT(pruned, 60);
  EXPECT_GT(undecidable, 60);
}

// Twelve parameters from 1 to 10, named a to l: 10^12 combinations.
class HugeSpace : public testing::Test {
 protected:
  const Spec& spec_with(const std::string& constraints, const std::string& sizes = "1") {
    std::string yaml = "{name: s, backend: host, source: f.cpp, function: f, arguments: [], ";
    yaml += "workloads: {n: [" + sizes + "]}, parameters: {";
    for (char name = 'a'; name <= 'l'; ++name)
      yaml += fmt::format("{}: {{from: 1, to: 10}}, ", name);
    scratch_.write("f.cpp", "");
    return spec_ = read_test_spec(
               scratch_.write("s.yaml", yaml + "}, constraints: [" + constraints + "]}"));
  }

  Space space_with(const std::string& constraints) {
    const Spec& spec = spec_with(constraints);
    return {spec, spec.workloads, {}};
  }

  static constexpr const char* kSum = "l + k + j + i + h + g + f + e + d + c + b + a";
  // The digits of a point, mixed so that hardly two prefixes leave the same work to do.
  static constexpr const char* kScrambled =
      "(((((((((((a*11 + b)*11 + c)*11 + d)*11 + e)*11 + f)*11 + g)*11 + h)*11 + i)*11 + j)*11 + k)"
      "*11 + l) * 7919";

 private:
  Scratch scratch_;
  Spec spec_;
};

TEST_F(HugeSpace, IsListedAndSampledEvenlyWhereOnePointInTenBillionIsValid) {
  const Space space = space_with(std::string(kSum) + " == 118");
  const std::vector<Point> points = space.list(1000).value();
  ASSERT_EQ(points.size(), 78);  // two are missing, from one parameter or from two
  EXPECT_EQ(space.default_point(), 799'999'999'999);
  std::map<Point, double> drawn;
  for (int draw = 0; draw < 78 * 50; ++draw) ++drawn[space.sample(3, draw).value()];
  double chi_squared = 0;
  for (const Point point : points) chi_squared += (drawn[point] - 50) * (drawn[point] - 50) / 50;
  EXPECT_EQ(drawn.size(), 78);
  EXPECT_LT(chi_squared, 130);  // the 99.99th percentile is 132
}

TEST_F(HugeSpace, FindsItsDefaultWhateverTheOrderOfTheParameters) {
  const Space space = space_with(
      "(a + g) % 21 == 20, (b + h) % 21 == 20, (c + i) % 21 == 20, (d + j) % 21 == 20, "
      "(e + k) % 21 == 20, (f + l) % 21 == 19, a * b * c * d * e * f * g * h * i * j * k * l > 1");
  EXPECT_EQ(space.default_point(), 999'998'999'999);
  EXPECT_EQ(space.count(), 2);
}

TEST_F(HugeSpace, PrunesProductsByTheirKnownFactors) {
  for (const char* constraint :
       {"-a * b * c * d == -84", "84 % (a * b * c * d) == 0", "84 != a * b * c * d"}) {
    const Space space = space_with(constraint);
    std::uint64_t valid = 0;
    for (Point digits = 0; digits < 10'000; ++digits)
      valid += space.contains(digits * 100'000'000) ? 1 : 0;
    EXPECT_EQ(space.count(), valid * 100'000'000) << constraint;
  }
}

TEST_F(HugeSpace, KnowsWhenItIsEmpty) {
  const Space space = space_with("a * b * c * d * e * f * g * h * i * j * k * l == 11 * 4096");
  EXPECT_EQ(space.count(), 0);
  EXPECT_EQ(space.default_point(), std::nullopt);
  EXPECT_EQ(space.sample(1, 1), std::nullopt);
}

TEST_F(HugeSpace, DrawsMostlyTheSamePointsForWorkloadsThatOverlap) {
  const Spec& spec = spec_with(std::string(kSum) + " <= 30, a <= n", "5, 10");
  const Space narrow(spec, {spec.workloads[0]}, {}), wide(spec, {spec.workloads[1]}, {});
  int same = 0;
  for (int draw = 0; draw < 200; ++draw)
    same += narrow.sample(1, draw) == wide.sample(1, draw) ? 1 : 0;
  EXPECT_GT(same, 150);
  EXPECT_NE(wide.sample(1, 0), wide.sample(2, 0));
  const SpaceSize size = count_valid_anywhere(spec, {});
  EXPECT_FALSE(size.estimated);
  EXPECT_EQ(size.valid, wide.count());
}

TEST_F(HugeSpace, IsEstimatedAndStillSampledWhereItCannotBeCounted) {
  const Spec& spec = spec_with(std::string(kScrambled) + " % 10007 == n", "1, 2");
  const Space space(spec, {spec.workloads[0]}, {});
  EXPECT_EQ(space.list(1'000'000), std::nullopt);
  EXPECT_NEAR(static_cast<double>(space.count()), 1e8, 4e7);
  const std::optional<Point> early = space.sample(1, 300);
  std::set<Value> leading;
  for (int draw = 0; draw < 4000; ++draw) {
    const Point point = space.sample(1, draw).value();
    EXPECT_TRUE(space.contains(point));
    leading.insert(space.configuration(point)[0]);
  }
  EXPECT_GE(leading.size(), 8);
  EXPECT_EQ(space.sample(1, 300), early);
  if (repetitions(0, 1) == 0) return;
  const SpaceSize size = count_valid_anywhere(spec, {});
  EXPECT_TRUE(size.estimated);
  EXPECT_NEAR(static_cast<double>(size.valid), 2e8, 4e7);
}

}  // namespace
}  // namespace tunewright
