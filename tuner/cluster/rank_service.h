#pragma once

#include "tuner/compile/context.h"

namespace tunewright::inline cluster {

// The whole life of a rank other than 0: it answers the coordinator until the socket closes.
void serve_coordinator(int socket, const Context& context);

}  // namespace tunewright::inline cluster
