#include "tuner/compile/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "tuner/compile/diagnostics.h"
#include "tuner/compile/wrapper.h"
#include "tuner/device/profiler_range.h"
#include "tuner/support/clock.h"
#include "tuner/support/codec.h"
#include "tuner/support/hash.h"
#include "tuner/support/shell.h"

namespace tunewright::inline compile {
namespace {

// Whether the source is the same text for every variant and workload.
bool has_fixed_macros(const Spec& spec) {
  return spec.flag_patterns.empty() &&
         std::ranges::none_of(spec.defines, [](const NamedExpression& macro) {
           return macro.value.reads(0, SIZE_MAX);
         });
}

// A compiler's driver ends in the usual way when a program that it has started is killed.
bool blames_the_machine(const std::string& log) {
  constexpr std::array kPhrases{"out of memory",
                                "Out of memory",
                                "memory exhausted",
                                "Cannot allocate memory",
                                "Memory allocation failure",
                                "std::bad_alloc",
                                "failed to map segment",
                                "Killed signal",
                                "Terminated signal",
                                "died due to signal 9",
                                "died due to signal 15",
                                "\nKilled",
                                "Resource temporarily unavailable",
                                "No space left on device"};
  return std::ranges::any_of(
      kPhrases, [&](const char* phrase) { return ("\n" + log).find(phrase) != std::string::npos; });
}

// By name and not in the wire format, since stored trials depend on it.
void add_entry(Hasher& hasher, const EntryPoint& entry) {
  hasher.add(std::to_string(static_cast<int>(entry.kind))).add(entry.callee);
  for (const auto& macro : entry.macros) hasher.add("macro").add(macro.name).add(macro.value);
  for (const auto& formal : entry.formals) {
    hasher.add("formal").add(formal.name).add(info(formal.type).name).add(name_of(formal.role));
    if (formal.queried) hasher.add("queried");
    if (!formal.passed) hasher.add("not passed");
    if (formal.null_pointer) hasher.add("null pointer");
    if (!formal.constant_symbol.empty()) hasher.add("symbol").add(formal.constant_symbol);
    if (!formal.compound_type.empty()) hasher.add("compound").add(formal.compound_type);
    if (!formal.owner.empty()) hasher.add("field");
  }
  for (const std::string& flag : entry.flags) hasher.add("flag").add(flag);
}

class Compilation {
 public:
  Compilation(const Toolchain& toolchain, const EntryPoint& model,
              std::span<const EntryPoint> entries, CompileCache& cache, std::stop_token stop)
      : toolchain_(toolchain),
        model_(model),
        entries_(entries),
        cache_(cache),
        stop_(std::move(stop)),
        folder_(cache.make_scratch()),
        plan_(toolchain.prepare(folder_.path(), model, entries)) {
    const double deadline = now_seconds() + limit_seconds();
    for (const Command& step : plan_.steps) {
      if (status_ == Status::ok) run_step(step, deadline);
    }
    cache.show_work(folder_.path(), transcript_);
  }

  Status status() const { return status_; }
  const std::string& log() const { return log_; }

  // Every entry shares this compilation's fate.
  std::vector<Build> conclude(std::span<const EntryPoint> entries) {
    const std::optional<std::vector<fs::path>> files = files_read();
    const CompileCache::Inputs inputs =
        cache_.record_inputs(files.value_or(std::vector{model_.source}), started_);
    std::vector<Compiled> compiled(entries.size());
    fs::path object;
    if (status_ == Status::ok) {
      compiled = toolchain_.inspect(folder_.path(), entries_, log_);
      object = cache_.keep(folder_.path() / plan_.product);
    }
    std::vector<Build> builds;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      compiled[i].code.file = object;
      Build build{status_,
                  message(),
                  compiled[i],
                  {},
                  cpu_seconds_ / static_cast<double>(entries.size()),
                  limit_seconds(),
                  entries_.empty() && has_fixed_macros(toolchain_.spec()) && !machine_failed_,
                  machine_failed_,
                  inputs.files};
      // With no list of files, as when a header is missing, the outcome has to stand for them.
      build.fingerprint =
          fingerprint(entries[i], files ? inputs.content : inputs.content + compiled[i].code_hash);
      // Such a failure is cheap to repeat, and a hang is not.
      if ((files || status_ == Status::timed_out) && !may_recover_) {
        cache_.store(CompileCache::request_key(toolchain_, entries[i]), build, inputs);
      }
      builds.push_back(std::move(build));
    }
    return builds;
  }

 private:
  double limit_seconds() const { return toolchain_.spec().timeouts.compile_seconds; }

  void run_step(const Command& step, double deadline) {
    const Completion done = run_command(step, folder_.path(), deadline, stop_);
    log_ += done.log;
    transcript_ += "$ " + shell_line(step) + "\n" + done.log;
    if (!done.exit) {
      status_ = Status::timed_out;
      return;
    }
    cpu_seconds_ += done.exit->cpu_seconds;
    if (done.exit->succeeded()) return;
    status_ = Status::compile_failed;
    // A killed compiler, or a library that is not installed yet, says nothing about next time.
    machine_failed_ = done.exit->signal != 0 || blames_the_machine(done.log);
    may_recover_ = machine_failed_ || &step != plan_.steps.data();
    if (done.exit->signal != 0 || log_.empty())
      log_ += "the compiler ended with " + done.exit->describe();
    cache_.require_room();
  }

  std::string message() const {
    constexpr std::size_t kLongest = 8000;
    if (status_ == Status::ok) return {};
    if (status_ == Status::timed_out) {
      return fmt::format("compiling it took over compile_seconds ({})", limit_seconds());
    }
    const std::string errors = explain_errors(log_);
    return errors.substr(0,
                         std::min(kLongest, errors.find_last_not_of(std::string("\n\0", 2)) + 1));
  }

  std::optional<std::vector<fs::path>> files_read() const {
    const fs::path rule = folder_.path() / Toolchain::kDependencyFile;
    if (status_ != Status::ok || !fs::exists(rule)) {
      constexpr double kPatienceSeconds = 30;
      const Completion done =
          run_command(plan_.list_dependencies, folder_.path(),
                      now_seconds() + std::min(kPatienceSeconds, limit_seconds()), stop_);
      if (!done.exit || !done.exit->succeeded()) return std::nullopt;
    }
    std::set<fs::path> files = plan_.copied_files;
    files.insert(model_.source);
    for (const std::string& library : toolchain_.spec().libraries) {
      if (library.starts_with('/')) files.insert(library);
    }
    const std::string generated = fs::canonical(folder_.path());
    for (const fs::path& listed : read_make_rule(read_file(rule))) {
      if (listed.extension() == ".generated") continue;
      // Not resolved where it can be helped: a link may be pointed at another version later.
      const fs::path file =
          listed.is_absolute() ? listed : fs::weakly_canonical(folder_.path() / listed);
      if (!fs::exists(file)) return std::nullopt;
      if (!file.string().starts_with(generated)) files.insert(file);
    }
    return std::vector(files.begin(), files.end());
  }

  std::string fingerprint(const EntryPoint& entry, const std::string& content) const {
    const Toolchain::Description& description = toolchain_.description();
    Hasher hasher;
    add_entry(hasher.add(description.version).add_all(description.settings), entry);
    // A variant that failed for want of a symbol is worth another trial with another library.
    for (const std::string& library : toolchain_.spec().libraries)
      hasher.add(fs::path(library).filename().native());
    return hasher.add(content).finish();
  }

  const Toolchain& toolchain_;
  const EntryPoint& model_;
  std::span<const EntryPoint> entries_;
  CompileCache& cache_;
  std::stop_token stop_;
  fs::file_time_type started_ = fs::file_time_type::clock::now();
  TemporaryFolder folder_;
  Toolchain::Plan plan_;
  Status status_ = Status::ok;
  bool machine_failed_ = false;
  bool may_recover_ = false;
  std::string log_;
  std::string transcript_;  // with the commands
  double cpu_seconds_ = 0;
};

std::vector<std::size_t> entries_named_in(const std::string& log, std::size_t entries) {
  std::vector<std::size_t> named;
  for (std::size_t i = 0; i < entries; ++i) {
    if (log.find(entry_location(i)) != std::string::npos) named.push_back(i);
  }
  return named;
}

}  // namespace

BatchResult compile_batch(const Toolchain& toolchain, std::span<const EntryPoint> entries,
                          CompileCache& cache, const std::stop_token& stop) {
  const ProfilerRange range(fmt::format("compile {} variants", entries.size()));
  Compilation batch(toolchain, entries[0], entries, cache, stop);
  BatchResult result{batch.status(), batch.log()};
  if (stop.stop_requested()) return {Status::timed_out};
  // A fault in the source itself would else be found once for every entry.
  const std::string source = CompileCache::request_key(
      toolchain,
      {.source = entries[0].source, .macros = entries[0].macros, .flags = entries[0].flags});
  if (batch.status() == Status::compile_failed && !cache.is_sound_source(source) &&
      (entries.size() > 2 || has_fixed_macros(toolchain.spec()))) {
    Compilation bare(toolchain, entries[0], {}, cache, stop);
    if (bare.status() == Status::ok) cache.note_sound_source(source);
    if (bare.status() == Status::compile_failed) result.builds = bare.conclude(entries);
  }
  if (result.builds.empty() && (batch.status() == Status::ok || entries.size() == 1))
    result.builds = batch.conclude(entries);
  return result;
}

std::vector<std::vector<std::size_t>> split_batch(const BatchResult& failed, std::size_t entries) {
  std::vector<std::size_t> rest(entries);
  std::iota(rest.begin(), rest.end(), 0);
  // Halving would wait out the deadline again at every level. The log only gives suspects: each is
  // compiled alone before it is blamed.
  const std::vector<std::size_t> suspects =
      failed.status == Status::timed_out ? rest : entries_named_in(failed.log, entries);
  if (suspects.empty()) {
    const auto middle = rest.begin() + static_cast<std::ptrdiff_t>(entries / 2);
    return {{rest.begin(), middle}, {middle, rest.end()}};
  }
  std::vector<std::vector<std::size_t>> groups;
  for (const std::size_t suspect : suspects) {
    groups.push_back({suspect});
    std::erase(rest, suspect);
  }
  if (!rest.empty()) groups.push_back(rest);
  return groups;
}

std::vector<fs::path> read_make_rule(std::string_view rule) {
  std::vector<fs::path> files;
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) files.emplace_back(std::exchange(word, {}));
  };
  for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      word += rule[++i];
    } else if (pair == "\\\n" || rule[i] == ' ' || rule[i] == '\n') {
      end_word();
    } else {
      word += rule[i];
    }
  }
  end_word();
  return files;
}

}  // namespace tunewright::inline compile
