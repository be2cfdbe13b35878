#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace tunewright::inline store {

// By its first bytes. Not for a file that this process has open as a database: closing any
// descriptor of a file drops all of a process's locks on it.
bool is_sqlite_file(const std::filesystem::path& file);

// These throw InputError for a file that is no database, and EnvironmentError for all else. Threads
// may take turns with a connection. A forked child must neither use nor close it.
class Sqlite {
 public:
  Sqlite(const std::filesystem::path& file, bool create);

  void execute(const char* statements);
  void check(int code) const;
  sqlite3* handle() const { return connection_.get(); }

 private:
  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

class Statement {
 public:
  // `values` fill the statement's `?`s in order.
  template <class... Values>
  Statement(Sqlite& database, std::string_view sql, const Values&... values)
      : Statement(database, sql) {
    (bind(values), ...);
  }
  Statement(Sqlite& database, std::string_view sql);

  // Whether there is another row.
  bool step();

  bool is_null(int column) const;
  std::string text(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;

 private:
  void bind(const std::string& text);
  void bind(std::int64_t integer);
  void bind(bool flag) { bind(std::int64_t{flag}); }
  void bind(double real);

  template <class T>
  void bind(const std::optional<T>& value) {
    if (value) {
      bind(*value);
    } else {
      ++bound_;
    }
  }

  Sqlite& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  int bound_ = 0;
};

}  // namespace tunewright::inline store
