#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <fstream>
#include <functional>

#include "tests/robustness/logged_sweep.h"

namespace tunewright {
namespace {

// From now on, no other process sees what this one mounts.
bool make_mounts_private() {
  const std::string user = fmt::format("{0} {0} 1", ::getuid()),
                    group = fmt::format("{0} {0} 1", ::getgid());
  if (::unshare(CLONE_NEWNS) != 0) {
    if (::unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return false;
    std::ofstream("/proc/self/setgroups") << "deny";
    std::ofstream("/proc/self/uid_map") << user;
    std::ofstream("/proc/self/gid_map") << group;
  }
  return ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
}

// The folder `disk` is a file system of its own.
class Disk : public LoggedSweep {
 protected:
  static constexpr const char* kRoomy = "size=100m,nr_inodes=1000";

  void SetUp() override {
    fs::create_directory(path("disk"));
    if (!make_mounts_private() || ::mount("none", path("disk").c_str(), "tmpfs", 0, kRoomy) != 0) {
      GTEST_SKIP() << "this machine does not allow a mount namespace";
    }
  }
  void TearDown() override { ::umount2(path("disk").c_str(), MNT_DETACH); }

  void remount(const std::string& options, unsigned long flags = 0) const {
    ASSERT_EQ(::mount(nullptr, path("disk").c_str(), nullptr, MS_REMOUNT | flags, options.c_str()),
              0);
  }

  // Runs the sweep on ever more room, until it ends well.
  void tune_as_room_grows(const std::string& database,
                          const std::function<std::string(int)>& room) {
    int refusals = 0;
    for (; refusals < 100 && !HasFailure(); ++refusals) {
      SCOPED_TRACE(room(refusals));
      remount(room(refusals));
      const Outcome outcome = run("tune spec.yaml --db " + database);
      expect_nothing_lost_or_repeated(database);
      if (outcome.status == 0) break;
      EXPECT_EQ(outcome.status, 3);
      EXPECT_THAT(outcome.err, AllOf(ContainsRegex("results.db|cache/"),
                                     ContainsRegex("is full|No space left")));
    }
    EXPECT_GT(refusals, 2);
    expect_to_finish(database);
  }

  // Root too is then held to permissions.
  Outcome run_unprivileged(const std::string& words) const {
    return shell((::getuid() == 0 ? "setpriv --bounding-set=-all tunewright " : "tunewright ") +
                 words);
  }

  void expect_outputs_to_stay(const std::function<void()>& spoil_disk, const std::string& cause) {
    expect_to_finish();
    ASSERT_EQ(run("export --db results.db -o good.twc").status, 0);
    const std::map<std::string, std::string> commands{
        {"disk/out.twc", "export --db results.db --replace -o "},
        {"disk/out.hpp", "export --db results.db -o "},
        {"disk/out.csv", "export --db results.db -o "},
        {"disk/out.json", "export --db results.db -o "},
        {"disk/out.html", "report --db results.db -o "},
        {"disk/both.twc", "cache merge good.twc good.twc -o "}};
    // A header is replaced only if it starts like a generated one.
    ASSERT_EQ(run("export --db results.db -o good.hpp").status, 0);
    const std::string earlier = read("good.hpp").substr(0, 100);
    for (const auto& [output, words] : commands) write(output, earlier);
    spoil_disk();
    for (const auto& [output, words] : commands) {
      const Outcome outcome = run_unprivileged(words + output);
      EXPECT_EQ(outcome.status, 3) << output;
      EXPECT_THAT(outcome.err, AllOf(HasSubstr(output), HasSubstr(cause)));
      EXPECT_EQ(read(output), earlier);
    }
    EXPECT_EQ(std::distance(fs::directory_iterator(path("disk")), {}), commands.size());
  }

  void expect_database_to_be_read_only(const std::function<void()>& spoil_disk) {
    expect_to_finish("disk/results.db");
    spoil_disk();
    EXPECT_EQ(run_unprivileged("export --db disk/results.db -o out.twc").status, 0);
    EXPECT_EQ(run_unprivileged("report --db disk/results.db").status, 0);
    for (const std::string database : {"disk/results.db", "disk/new.db"}) {
      const Outcome outcome = run_unprivileged("tune spec.yaml --workload n=9 --db " + database);
      EXPECT_EQ(outcome.status, 3);
      EXPECT_THAT(outcome.err,
                  AllOf(HasSubstr(database), ContainsRegex("writable|cannot be written")));
    }
    expect_nothing_lost_or_repeated("disk/results.db");
  }

  void lock_folder() const {
    fs::permissions(path("disk"), fs::perms::owner_read | fs::perms::owner_exec);
  }
};

TEST_F(Disk, ThatFillsUnderTheDatabaseCostsNoTrial) {
  const int step = repetitions(28, 4);
  tune_as_room_grows("disk/results.db",
                     [&](int i) { return fmt::format("size={}k", 4 + step * i); });
}

TEST_F(Disk, ThatFillsUnderTheCompileCacheIsNotBlamedOnAVariant) {
  fs::create_directory_symlink("disk", path("cache"));
  const int step = repetitions(32, 4);
  tune_as_room_grows("results.db", [&](int i) { return fmt::format("size={}k", 4 + step * i); });
}

TEST_F(Disk, ThatRunsOutOfFilesIsNotBlamedOnAVariant) {
  fs::create_directory_symlink("disk", path("cache"));
  const int step = repetitions(3, 1);
  tune_as_room_grows("results.db",
                     [&](int i) { return fmt::format("nr_inodes={}", 6 + step * i); });
}

TEST_F(Disk, ThatHasNoRoomKeepsTheLastOutputs) {
  expect_outputs_to_stay([&] { remount(fmt::format("size={}", 6 * ::getpagesize())); },
                         "No space left");
}

TEST_F(Disk, ThatIsReadOnlyKeepsTheLastOutputs) {
  expect_outputs_to_stay([&] { remount(kRoomy, MS_RDONLY); }, "Read-only file system");
}

TEST_F(Disk, ThatIsReadOnlyStillGivesItsResults) {
  expect_database_to_be_read_only([&] { remount(kRoomy, MS_RDONLY); });
}

TEST_F(Disk, ThatBelongsToAnotherStillGivesItsResults) {
  expect_database_to_be_read_only([&] { lock_folder(); });
}

TEST_F(Disk, ThatIsReadOnlyUnderTheCompileCacheGetsAdvice) {
  fs::create_directory_symlink("disk", path("cache"));
  expect_to_finish();
  remount(kRoomy, MS_RDONLY);
  const Outcome warm = run("tune spec.yaml --db other.db");
  EXPECT_EQ(warm.status, 0) << warm.err;
  write("f.cpp", read("f.cpp") + "// an edit\n");
  for (const char* folder : {"disk", "disk/new"}) {
    const Outcome cold = run(fmt::format("XDG_CACHE_HOME={} tune spec.yaml --db other.db", folder));
    EXPECT_EQ(cold.status, 3);
    EXPECT_THAT(cold.err, AllOf(HasSubstr("Read-only file system"), HasSubstr("XDG_CACHE_HOME")));
  }
}

using Output = LoggedSweep;

TEST_F(Output, ThatCannotBeWrittenIsAnErrorAndCostsNoTrial) {
  for (const char* words : {"tune spec.yaml --db results.db", "export --db results.db -o out.twc",
                            "cache show out.twc --json", "space spec.yaml"}) {
    const Outcome outcome = shell(fmt::format("tunewright {} >/dev/full", words));
    EXPECT_EQ(outcome.status, 3) << words;
    EXPECT_THAT(outcome.err, HasSubstr("No space left"));
    expect_nothing_lost_or_repeated();
  }
  EXPECT_EQ(tune().json()["reused"], kTrials);
}

using DamagedCompileCache = LoggedSweep;

TEST_F(DamagedCompileCache, IsBuiltAgain) {
  expect_to_finish();
  // As a bad disk, a power cut, a careless copy and a cleaner of old files leave it.
  for (const char* damage :
       {"for f in objects/* builds/*; do printf X | dd of=$f bs=1 seek=40 conv=notrunc; done",
        "for f in objects/* inputs/*; do shred -n 0 --zero --exact $f; done",
        "for f in objects/*; do cp /bin/true $f; done",
        "truncate -s 0 builds/*; rm -r objects scratch"}) {
    SCOPED_TRACE(damage);
    ASSERT_EQ(shell(fmt::format("cd cache/tunewright && {}", damage)).status, 0);
    forget_trials();
    expect_to_finish();
  }
}

}  // namespace
}  // namespace tunewright
