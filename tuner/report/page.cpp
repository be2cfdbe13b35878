#include "tuner/report/page.h"

#include <fmt/format.h>

#include "tuner/support/json.h"

extern "C" const char tunewright_page_markup[], tunewright_page_style[], tunewright_page_script[],
    tunewright_dygraphs_script[], tunewright_dygraphs_style[];

namespace tunewright::inline report {
namespace {

// With no '<', nothing in it can end the element that holds it.
std::string embeddable_json(const Json::Value& data) {
  std::string text;
  for (const char c : compact_json(data)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace

std::string render_page(const Json::Value& data) {
  return fmt::format(fmt::runtime(+tunewright_page_markup), fmt::arg("version", TUNEWRIGHT_VERSION),
                     fmt::arg("dygraphs_style", +tunewright_dygraphs_style),
                     fmt::arg("style", +tunewright_page_style),
                     fmt::arg("data", embeddable_json(data)),
                     fmt::arg("dygraphs_script", +tunewright_dygraphs_script),
                     fmt::arg("script", +tunewright_page_script));
}

}  // namespace tunewright::inline report
