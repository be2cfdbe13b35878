// nvrtc_compile OPTION... FILE
// Compiles a file with NVRTC, which has no command line of its own, and prints the log.
#include <nvrtc.h>

#include <cstdio>
#include <string>

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: nvrtc_compile OPTION... FILE\n", stderr);
    return 2;
  }
  const std::string source = std::string("#include \"") + argv[argc - 1] + "\"\n";
  nvrtcProgram program = nullptr;
  nvrtcResult result = nvrtcCreateProgram(&program, source.c_str(), "main.cu", 0, nullptr, nullptr);
  if (result == NVRTC_SUCCESS) {
    result = nvrtcCompileProgram(program, argc - 2, argv + 1);
    std::size_t log_size = 0;
    nvrtcGetProgramLogSize(program, &log_size);
    std::string log(log_size, '\0');
    nvrtcGetProgramLog(program, log.data());
    std::fputs(log.c_str(), stderr);
    nvrtcDestroyProgram(&program);
  }
  std::puts(nvrtcGetErrorString(result));
  return result == NVRTC_SUCCESS ? 0 : 1;
}
