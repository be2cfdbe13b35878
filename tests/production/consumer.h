#pragma once

#include "tests/support/project.h"
#include "tuner/device/toolchain.h"

namespace tunewright {

// A user's CMake project in `app`, outside the checkout, and Tunewright unpacked from its archive.
class Consumer : public Project {
 protected:
  std::string must(const Command& command) const {
    const Outcome outcome =
        run_program(Command{"XDG_CACHE_HOME=" + path("cache").string()} + command);
    EXPECT_EQ(outcome.status, 0) << ::testing::PrintToString(command) << "\n"
                                 << outcome.out << outcome.err;
    return outcome.out + outcome.err;
  }

  // Into a folder whose name needs quoting.
  void unpack() {
    must({TUNEWRIGHT_CPACK, "--config", fs::path(TUNEWRIGHT_BUILD_DIR) / "CPackConfig.cmake", "-B",
          path("packed")});
    fs::create_directory(prefix_);
    must({"sh", "-c", "tar -xzf packed/*.tar.gz --strip-components=1 -C \"$0\"", prefix_});
    tool_ = prefix_ / "bin/tunewright";
  }

  // The same files, sooner.
  void install() {
    must({TUNEWRIGHT_CMAKE, "--install", TUNEWRIGHT_BUILD_DIR, "--prefix", prefix_});
    tool_ = prefix_ / "bin/tunewright";
  }

  void copy_example(const std::string& name) const {
    fs::copy(prefix_ / "share/tunewright/examples" / name, path("app"),
             fs::copy_options::recursive);
  }

  void tune_and_export(const std::string& spec, const Command& options = {}) const {
    must(Command{tool_, "tune", spec, "--db", "results.db"} + options);
    must({tool_, "export", "--db", "results.db", "-o", "app/tunings.twc"});
  }

  // As "block=64 items=2"
  std::string winner(const std::string& kernel, const Command& workload) const {
    const Command query =
        Command{tool_, "cache", "query", "app/tunings.twc", kernel, "--json"} + workload;
    return to_text(named_values_from_json(run_program(query).json()["parameters"]));
  }

  void configure(const Command& options = {}, const std::string& generator = "Ninja") const {
    must(Command{TUNEWRIGHT_CMAKE, "-S", "app", "-B", "build", "-G", generator,
                 "-DCMAKE_PREFIX_PATH=" + prefix_.string()} +
         options);
  }

  static Command build_command() {
    return {TUNEWRIGHT_CMAKE, "--build", "build", "--parallel", "2"};
  }
  std::string build() const { return must(build_command()); }

  // The checkout as it is now, committed or not.
  std::string make_repository() const {
    must({"sh", "-c",
          R"(git init -q origin && git -C "$0" ls-files -z --cached --others --exclude-standard |
tar -C "$0" --null --ignore-failed-read -cT - | tar -xC origin && git -C origin add . &&
git -C origin -c user.name=test -c user.email=test@example.invalid commit -qm all && git -C origin tag release)",
          TUNEWRIGHT_SOURCE_DIR});
    return "include(FetchContent)\nFetchContent_Declare(Tunewright GIT_REPOSITORY file://" +
           path("origin").string() + " GIT_TAG release)\nFetchContent_MakeAvailable(Tunewright)\n";
  }

  void replace_in(const std::string& name, const std::string& old_text,
                  const std::string& new_text) const {
    std::string text = read(name);
    write(name, text.replace(text.find(old_text), old_text.size(), new_text));
  }

  fs::path prefix_ = path("my tools");
  fs::path tool_ = TUNEWRIGHT_BUILD_DIR "/bin/tunewright";
};

}  // namespace tunewright
