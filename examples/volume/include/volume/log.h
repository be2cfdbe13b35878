#pragma once

namespace volume {

void log_error(const char* message);

}  // namespace volume
