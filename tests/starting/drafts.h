#pragma once

#include "tests/support/project.h"
#include "tuner/device/toolchain.h"

namespace tunewright {

class Drafts : public Project {
 protected:
  static fs::path checkout() { return TUNEWRIGHT_SOURCE_DIR; }
  static fs::path sources() { return checkout() / "tests/starting/sources"; }

  // Writes spec.yaml, which must be valid, and gives it without its comments.
  std::string draft(const fs::path& source, const std::string& kernel = {}) {
    fs::remove(path("spec.yaml"));
    Command words = variables_ + Command{"init", source.string(), "-o", "spec.yaml"};
    if (!kernel.empty()) words.push_back("--kernel=" + kernel);
    last_ = run_words(words);
    EXPECT_EQ(last_.status, 0) << last_.err;
    if (last_.status != 0) return {};
    const Outcome checked = run("space spec.yaml");
    EXPECT_EQ(checked.status, 0) << checked.err << read("spec.yaml");
    std::string text;
    bool in_comment = false;
    for (const char c : read("spec.yaml")) {
      in_comment = c == '#' || (in_comment && c != '\n');
      if (!in_comment) text += c;
    }
    return text;
  }

  std::string draft_of(const std::string& name, const std::string& source) {
    write(name, source);
    return draft(name);
  }

  // Each of some configurations runs, stays within its buffers and agrees with the default.
  void expect_to_tune(const std::string& workloads, int budget = 3) const {
    fs::remove(path("results.db"));
    const Outcome tuned = tune(workloads + " --budget " + std::to_string(budget));
    ASSERT_EQ(tuned.status, 0) << tuned.err << read("spec.yaml");
    EXPECT_EQ(tuned.counts(), (Counts{{"ok", budget}})) << tuned.err << read("spec.yaml");
    EXPECT_EQ(tuned.result()["exact_only"], false) << tuned.err << read("spec.yaml");
  }

  Command variables_;
  Outcome last_{};
};

template <class... Texts>
auto has_all(Texts... texts) {
  return ::testing::AllOf(::testing::HasSubstr(texts)...);
}

}  // namespace tunewright
