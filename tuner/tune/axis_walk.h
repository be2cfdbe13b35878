#pragma once

#include "tuner/tune/survey_state.h"

namespace tunewright::inline tune {

// Checks the subjects along one nearest axis, and gives each its interval and failures on it.
void walk_axis(SurveyState& survey, std::size_t axis);

}  // namespace tunewright::inline tune
