// CUDA 13 dropped this header, which clang 19 still includes when it parses CUDA for the linter.
