// The scripts of `tunewright completion` hold no word of the program's. They ask it at each Tab.
#pragma once

#include <span>
#include <string>

namespace tunewright::inline cli {

inline constexpr const char* kCompleteCommand = "internal-complete";

// `words` follow the program's name, and the last is the one being typed. The first line is
// "files" if a file's name may stand there, or else "words". Each other line has a whole word, a
// tab, and what it means.
std::string complete_words(std::span<const std::string> words);

}  // namespace tunewright::inline cli
