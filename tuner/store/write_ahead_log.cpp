#include "tuner/store/write_ahead_log.h"

#include <linux/magic.h>
#include <sqlite3.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>

#include "tuner/support/clock.h"

namespace tunewright::inline store {
namespace {

// The log's index is shared memory, which two machines cannot share.
bool is_on_local_disk(const std::filesystem::path& file) {
  constexpr std::array<std::uint32_t, 6> kLocal{EXT4_SUPER_MAGIC,  XFS_SUPER_MAGIC,
                                                BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
                                                TMPFS_MAGIC,       OVERLAYFS_SUPER_MAGIC};
  struct statfs found{};
  return ::statfs(file.c_str(), &found) == 0 &&
         std::ranges::count(kLocal, static_cast<std::uint32_t>(found.f_type)) != 0;
}

// Another connection may be in the way. The database then stays as it is, which is as safe.
void try_pragma(Sqlite& sqlite, const char* pragma) {
  sqlite3_exec(sqlite.handle(), pragma, nullptr, nullptr, nullptr);
}

// Asking for the log does not fail where SQLite cannot keep one.
bool has_log(Sqlite& sqlite) {
  Statement mode(sqlite, "PRAGMA journal_mode");
  return mode.step() && mode.text(0) == "wal";
}

}  // namespace

WriteAheadLog::WriteAheadLog(Sqlite& sqlite, std::filesystem::path file)
    : sqlite_(sqlite), file_(std::move(file)) {}

WriteAheadLog::~WriteAheadLog() {
  sqlite3_busy_timeout(sqlite_.handle(), 0);
  try_pragma(sqlite_, "PRAGMA journal_mode = DELETE");
}

void WriteAheadLog::open() {
  if (is_on_local_disk(file_)) {
    try_pragma(sqlite_, "PRAGMA journal_mode = WAL");
    if (has_log(sqlite_)) sqlite_.execute("PRAGMA synchronous = NORMAL");
    // A log that a full disk has left behind is then written over, where it would else grow.
    settle();
  } else {
    // The mode stays with a file, which a killed run may have left on another disk.
    sqlite_.execute("PRAGMA journal_mode = DELETE");
  }
}

void WriteAheadLog::after_commit() {
  constexpr double kSettleSeconds = 1;
  if (now_seconds() >= settled_at_ + kSettleSeconds) settle();
}

void WriteAheadLog::settle() {
  if (!has_log(sqlite_)) return;
  // Before SQLite 3.51.3, a checkpoint that meets another connection's commit can lose pages. So
  // no connection makes one unasked, and a second one keeps all writers out of this one.
  Sqlite guard(file_, false);
  guard.execute("BEGIN IMMEDIATE");
  try_pragma(sqlite_, "PRAGMA wal_checkpoint");
  settled_at_ = now_seconds();
}

}  // namespace tunewright::inline store
