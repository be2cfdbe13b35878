#include "volume/log.h"

#include <cstdio>

void volume::log_error(const char* message) { std::fprintf(stderr, "volume: %s\n", message); }
