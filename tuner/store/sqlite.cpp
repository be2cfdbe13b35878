#include "tuner/store/sqlite.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>

#include "tuner/support/errors.h"

namespace tunewright::inline store {
namespace {

constexpr int kPatienceSeconds = 60;

void check_path_length(const std::filesystem::path& file) {
  const std::size_t longest = sqlite3_vfs_find(nullptr)->mxPathname - std::strlen("-journal");
  if (std::filesystem::weakly_canonical(file).native().size() <= longest) return;
  throw InputError(
      fmt::format("{}: the path is over SQLite's limit of {} bytes", file.string(), longest));
}

bool lacks_locks(sqlite3* connection) {
  int number = 0;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_LAST_ERRNO, &number);
  return number == ENOSYS || number == ENOLCK || number == EOPNOTSUPP;
}

// What SQLite's own message leaves out.
std::string cause_of(int code, sqlite3* connection) {
  if (lacks_locks(connection)) {
    return "; its file system has no file locks, as Lustre without the mount option `flock` or NFS "
           "without its lock daemon. Keep the database on a local disk, and copy it afterwards";
  }
  if (code == SQLITE_BUSY) return "; another command is using it, so try again when that has ended";
  if (code == SQLITE_READONLY) return "; both the file and its folder must be writable";
  if (code != SQLITE_IOERR && code != SQLITE_CANTOPEN) return "";
  const int number = sqlite3_system_errno(connection);
  // After it has failed to create a file, SQLite tries to read it.
  if (number == ENOENT) return "; its folder is full or cannot be written";
  return number == 0 ? "" : fmt::format(" ({})", std::generic_category().message(number));
}

}  // namespace

bool is_sqlite_file(const std::filesystem::path& file) {
  constexpr std::string_view kMagic = "SQLite format 3";
  std::string start(kMagic.size(), ' ');
  // Reading from a pipe would take its first bytes from the reader that comes next.
  if (!std::filesystem::is_regular_file(file)) return false;
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kMagic;
}

Sqlite::Sqlite(const std::filesystem::path& file, bool create)
    : file_(file), connection_(nullptr, sqlite3_close) {
  if (std::filesystem::is_directory(file)) throw InputError(file.string() + " is a folder");
  const std::filesystem::path absolute = std::filesystem::absolute(file);  // never a URI
  if (!std::filesystem::exists(create ? absolute.parent_path() : absolute)) {
    throw InputError("there is no " + (create ? "folder " + absolute.parent_path().string()
                                              : "results database " + file.string()));
  }
  check_path_length(absolute);
  // Also a reader asks to write where it may: it has to roll back what a killed writer left.
  sqlite3* connection = nullptr;
  const int flags =
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_FULLMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
  const int code = sqlite3_open_v2(absolute.c_str(), &connection, flags, nullptr);
  connection_.reset(connection);
  check(code);
  sqlite3_busy_timeout(connection, kPatienceSeconds * 1000);
  sqlite3_wal_autocheckpoint(connection, 0);  // see WriteAheadLog::settle
}

void Sqlite::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  const std::string message =
      file_.string() + ": " + sqlite3_errmsg(handle()) + cause_of(code, handle());
  if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT) throw InputError(message);
  throw EnvironmentError(message);
}

void Sqlite::execute(const char* statements) {
  check(sqlite3_exec(handle(), statements, nullptr, nullptr, nullptr));
}

Statement::Statement(Sqlite& database, std::string_view sql)
    : database_(database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* statement = nullptr;
  database.check(sqlite3_prepare_v2(database.handle(), sql.data(), static_cast<int>(sql.size()),
                                    &statement, nullptr));
  statement_.reset(statement);
}

bool Statement::step() {
  const int code = sqlite3_step(statement_.get());
  database_.check(code);
  return code == SQLITE_ROW;
}

void Statement::bind(const std::string& text) {
  database_.check(sqlite3_bind_text64(statement_.get(), ++bound_, text.data(), text.size(),
                                      SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(std::int64_t integer) {
  database_.check(sqlite3_bind_int64(statement_.get(), ++bound_, integer));
}

void Statement::bind(double real) {
  database_.check(sqlite3_bind_double(statement_.get(), ++bound_, real));
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::string Statement::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes, bytes + sqlite3_column_bytes(statement_.get(), column)};
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

double Statement::real(int column) const { return sqlite3_column_double(statement_.get(), column); }

}  // namespace tunewright::inline store
