#include <algorithm>
#include <regex>

#include "tests/support/project.h"

namespace tunewright {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;
using Words = std::vector<std::string>;

class Help : public Project {
 protected:
  // The first group of each match.
  static Words matches_in(const std::string& text, const std::string& pattern) {
    const std::regex expression(pattern);
    return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
  }

  static Words members_in(const std::string& help) {
    const std::size_t list = help.find("\nSubcommands:");
    if (list == std::string::npos) return {};
    return matches_in(help.substr(list, help.find("\n\n", list) - list), R"(\n  (\w+))");
  }

  // The help of the program and of all its commands, by their words.
  std::map<std::string, std::string> all_help(const std::string& command = {}) const {
    std::map<std::string, std::string> all{{command, run(command + "--help").out}};
    for (const std::string& member : members_in(all[command]))
      all.merge(all_help(command + member + " "));
    return all;
  }

  // In a real shell, which finds this build's tool on its path.
  Outcome run_bash(const std::string& script) const {
    return run_program({"bash", "--norc", "-c", "PATH=$0:$PATH\n" + script,
                        fs::canonical(own_executable()).parent_path()});
  }

  // What Tab offers. `pieces` are the words after the program's, as bash splits them.
  Words offers(const Words& pieces) const {
    std::string quoted;
    for (const std::string& piece : pieces) quoted += " '" + piece + "'";
    const std::string typed = pieces.back() == "=" ? "" : pieces.back();
    const Outcome outcome = run_bash(
        "set -u; source <(tunewright completion bash); read -r _ _ function _ < <(complete -p "
        "tunewright)\n"
        "COMP_WORDS=(tunewright" +
        quoted +
        "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
        "$function tunewright '" +
        typed + "'; printf '%s\\n' \"${COMPREPLY[@]}\"");
    EXPECT_EQ(outcome.err, "");
    return matches_in(outcome.out, "(.+)\n");
  }
};

TEST_F(Help, EveryCommandHasExamplesAndEachOfThemParses) {
  const std::map<std::string, std::string> all = all_help();
  EXPECT_GT(all.size(), 20);
  for (const auto& [command, help] : all) {
    const Words examples = matches_in(help, R"(\n  (tunewright [^>\n]*))");
    EXPECT_TRUE(!examples.empty()) << command;
    for (const std::string& example : examples) {
      EXPECT_THAT(example + " ", ::testing::StartsWith("tunewright " + command));
      // This keeps it from running. Any other fault would be named as well.
      EXPECT_THAT(matches_in(run_bash(example + " --zzz").err, "error: ([^;\n]*)"),
                  ElementsAre("unknown option '--zzz'"))
          << example;
    }
  }
}

TEST_F(Help, WrongUsageIsNamedWithWhereToLookAndStatus2) {
  for (const auto& [words, cause] :
       {std::pair{"report --bd x --zzz",
                  "unknown option '--bd'; did you mean '--db'?\nerror: --db is "
                  "required\n`tunewright report --help`"},
        {"tune host_axpy --db a --db b", "--db is given twice"},
        {"cache show a b", "'b' is one argument too many"},
        {"cache log x --top 1.5", "--top: expected a whole number, not '1.5'"},
        {"cache log x --top 0", "--top: expected a number from 1 up, not '0'"},
        {"tune host_axpy --dry-run --devices 0 1", "no spec '1'; --devices takes 'all', or"},
        {"tune --devices GPU-5f1c GPU-90ab host_axpy --dry-run", "commas between them, as in 0,1"},
        {"tune host_axpy --dry-run --devices 0, 1", "commas between them, as in 0,1"},
        {"cache shwo", "did you mean 'show'?"},
        {"cache", "Usage: tunewright cache"},
        {"", "Usage: tunewright"}}) {
    const Outcome outcome = run(words);
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_EQ(run("help cache show").out, run("cache show -h").out);
  EXPECT_THAT(run("--version").out,
              ::testing::MatchesRegex("tunewright [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Help, AWarmStartIsSaidToBeIgnoredWhereTheSpecChoosesAnotherStrategy) {
  write("f.cpp", "");
  write("spec.yaml",
        R"({name: f, backend: host, source: f.cpp, function: f, search: {strategy: random},
    parameters: {id: [1, 2]}, arguments: [{name: y, type: f32, size: 1, role: out}]})");
  // The missing file ends the command before anything is compiled.
  const std::string command = "tune spec.yaml --dry-run --warm-start missing.csv";
  EXPECT_THAT(run(command).err, HasSubstr("guides only the strategy `auto`, not `random`"));
  EXPECT_THAT(run(command + " --strategy auto").err, ::testing::Not(HasSubstr("guides only")));
}

TEST_F(Help, BashOffersJustTheCommandsAndOptionsThatHelpLists) {
  for (const auto& [command, help] : all_help()) {
    Words pieces = matches_in(command, "(\\w+)");
    pieces.emplace_back("--");
    Words listed;
    for (const std::string& names : matches_in(help, R"(\n  (-\S+))"))
      std::ranges::copy(matches_in(names, "(--[a-z-]+)"), std::back_inserter(listed));
    EXPECT_THAT(offers(pieces), ::testing::UnorderedElementsAreArray(listed)) << command;
    pieces.back() = "";
    if (const Words members = members_in(help); !members.empty()) {
      EXPECT_EQ(offers(pieces), members);
    }
  }
}

TEST_F(Help, BashOffersChoicesShippedSpecsAndFilesWhereEachMayStand) {
  write("host notes.yaml", "");
  write("results.db", "");
  EXPECT_THAT(offers({"tune", "--strategy", ""}), ElementsAre("auto", "exhaustive", "random"));
  EXPECT_THAT(offers({"tune", "--strategy", "=", "r"}), ElementsAre("random"));
  EXPECT_THAT(offers({"cache", "merge", "--on-conflict", "="}),
              ElementsAre("last", "first", "faster", "fail"));
  EXPECT_THAT(offers({"completion", "z"}), ElementsAre("zsh"));
  EXPECT_THAT(offers({"tune", "--workload", "n", "=", "5", "axpy", "host"}),
              UnorderedElementsAre("host notes.yaml", "host_axpy", "host_sort"));
  EXPECT_THAT(offers({"tune", "--db", "host"}), ElementsAre("host notes.yaml"));
  EXPECT_THAT(offers({"tune", "--db", "=", "res"}), ElementsAre("results.db"));
  EXPECT_THAT(offers({"export", "--spec", "axpy", "host_s"}), ElementsAre("host_sort"));
  EXPECT_THAT(offers({"export", "--spec", "axpy", "--max"}), ElementsAre("--max-variants"));
  EXPECT_THAT(offers({"tune", "--budget", ""}), IsEmpty());
  EXPECT_THAT(offers({"cache", "query", "a.twc", "res"}), IsEmpty());
}

}  // namespace
}  // namespace tunewright
