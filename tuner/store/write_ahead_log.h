#pragma once

#include <filesystem>

#include "tuner/store/sqlite.h"

namespace tunewright::inline store {

// A usual commit waits for the disk four times, which takes longer than a trial of a short kernel.
// One to a write-ahead log survives any end of the process without waiting. At rest the database is
// a single file again, which can be copied, and read where nothing can be written.
class WriteAheadLog {
 public:
  WriteAheadLog(Sqlite& sqlite, std::filesystem::path file);
  WriteAheadLog(const WriteAheadLog&) = delete;
  WriteAheadLog& operator=(const WriteAheadLog&) = delete;
  ~WriteAheadLog();

  // Keeps the rollback journal on a network's file system, where the log would not be safe.
  void open();

  // Moves the log into the database about once a second, which bounds the cost of a power cut.
  void after_commit();

 private:
  void settle();

  Sqlite& sqlite_;
  std::filesystem::path file_;
  double settled_at_ = 0;
};

}  // namespace tunewright::inline store
