#pragma once

#include <vector>

#include "tuner/store/history.h"

namespace tunewright::inline store {

// For reading only, since its ids are no database's. A run that several hold counts once.
History join_histories(std::vector<History> parts);

}  // namespace tunewright::inline store
