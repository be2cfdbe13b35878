#include "tuner/cli/program.h"

int main(int argc, char** argv) { return tunewright::run_program({argv + 1, argv + argc}); }
