#pragma once

#include <memory>

#include "tuner/cluster/link.h"

namespace tunewright::inline cluster {

// Another rank, as the coordinator sees it. Compiled code travels both ways, so the two need share
// no files but the spec and its sources.
std::unique_ptr<Peer> remote_peer(std::shared_ptr<Link> link, std::size_t rank);

}  // namespace tunewright::inline cluster
