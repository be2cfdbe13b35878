#pragma once

#include "tuner/tunings/learn_rules.h"

namespace tunewright::inline api {

struct RecordedAnswers {
  std::vector<UntunedLoss> losses;
  std::vector<NamedValues> workloads;
  std::vector<std::optional<NamedValues>> choices;  // nothing where no entry fits
};

// Makes a cache from a recorded sweep of many workloads, as `export` would, and looks up each row
// of `asked`. Throws InputError.
RecordedAnswers ask_recorded(const std::filesystem::path& tuned, const std::filesystem::path& asked,
                             const Listener& listener);

}  // namespace tunewright::inline api
