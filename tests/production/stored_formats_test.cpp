#include "tests/production/example_caches.h"
#include "tests/support/project.h"
#include "tuner/cache/twc_layout.h"
#include "tuner/store/database.h"
#include "tuner/tunings/collect.h"

namespace tunewright {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

void store_kernel(const fs::path& file, const CachedKernel& kernel) {
  Database database(file, Database::Mode::create);
  const std::int64_t run = database.add_run({kernel.definition, golden_cache().devices[0]});
  for (const CacheEntry& entry : kernel.entries) {
    Decision decision{to_text(entry.workload) + entry.fingerprint, entry.workload, entry};
    if (!entry.default_ms) decision.failures = {default_failure_of_version_1(entry)};
    database.put_decision(run, decision);
  }
}

TuningCache winners_of(const fs::path& database, std::string* warning = nullptr) {
  return collect_winners({}, {database}, {},
                         {.warn = [&](const std::string& message) { *warning = message; }})
      .cache;
}

std::string golden_body() {
  const std::string file = encode_cache(golden_cache());
  return file.substr(16, file.size() - 20);
}

// With a true length and checksum.
std::string sealed(const std::string& body, unsigned version = kCacheFormatVersion) {
  ByteWriter writer;
  writer.raw(twc::kMagic);
  writer(version);
  writer.with_length(body);
  writer(crc32(writer.bytes()));
  return writer.bytes();
}

const fs::path golden = TUNEWRIGHT_SOURCE_DIR "/tests/golden";

TEST(TuningCache, ReadsAndWritesTheGoldenFile) {
  EXPECT_EQ(read_cache(golden / "v2.twc"), golden_cache_2());
  EXPECT_EQ(encode_cache(golden_cache_2()), read_file(golden / "v2.twc"));
}

TEST(TuningCache, GivesTheWinnersOfVersionOneTheSpansThatItChecked) {
  EXPECT_EQ(read_cache(golden / "v1.twc"), golden_cache());
}

TEST(TuningCache, HasTheSameBytesInWhateverOrderItsResultsCame) {
  const DeviceModel other{"cuda", "Another GPU", "sm_80"};
  EXPECT_EQ(encode_cache(id_cache({id_entry(1, 5), id_entry(2, 6), id_entry(1, 7, 1, other)})),
            encode_cache(id_cache({id_entry(1, 7, 1, other), id_entry(2, 6), id_entry(1, 5)})));
}

TEST(TuningCache, HasTheStandardChecksum) {
  EXPECT_EQ(crc32("123456789"), 0xcbf43926);
  EXPECT_EQ(crc32("The quick brown fox jumps over the lazy dog"), 0x414fa339);
}

TEST(TuningCache, RefusesEveryCutAndEveryFlippedBit) {
  const std::string file = encode_cache(golden_cache_2());
  for (std::size_t i = 0; i < file.size(); ++i) {
    ASSERT_THAT(error_of([&] { decode_cache(file.substr(0, i)); }), HasSubstr("cut short"));
    for (int bit = 0; bit < 8; ++bit) {
      std::string damaged = file;
      damaged[i] = static_cast<char>(damaged[i] ^ (1 << bit));
      ASSERT_THAT(error_of([&] { decode_cache(damaged); }),
                  ContainsRegex("damaged|not a tuning cache"));
    }
  }
}

TEST(TuningCache, SkipsWhatANewerVersionCallsOptionalAndRefusesTheRest) {
  EXPECT_EQ(decode_cache(sealed(std::string("NEXT\0\0\0\0\1\0\0\0x", 13) + golden_body())),
            golden_cache());
  EXPECT_THAT(error_of([] {
                decode_cache(sealed(golden_body() + std::string("NEXT\1\0\0\0\0\0\0\0", 12)));
              }),
              HasSubstr("'NEXT' needs a newer"));
  EXPECT_THAT(error_of([] { decode_cache(sealed(golden_body(), 3)); }), HasSubstr("version 3"));
}

TEST(TuningCache, SkipsWhatANewerVersionAddsToARow) {
  const TuningCache cache = id_cache({id_entry(8, 3)});
  const std::string file = encode_cache(cache);
  std::string body = file.substr(16, file.size() - 20);
  const std::size_t row_end = body.find("ALGN") - 4, row_bytes = twc::row_bytes(id_kernel());
  body[row_end - row_bytes - 4] += 4;
  body[body.find("KERN") + 8] += 4;
  EXPECT_EQ(decode_cache(sealed(body.insert(row_end, "more"))), cache);
}

using CacheTool = Project;

TEST_F(CacheTool, EveryCommandRefusesADamagedFileWithItsCause) {
  std::string file = encode_cache(golden_cache());
  write("good.twc", file);
  write("cut.twc", file.substr(0, 100));
  file[100] ^= 1;
  write("flipped.twc", file);
  for (const auto& [name, cause] :
       {std::pair{"cut.twc", "cut short"}, {"flipped.twc", "checksum"}}) {
    for (std::string words : {"cache show @", "cache query @ scale T=f16 n=4", "cache check @ .",
                              "cache diff good.twc @", "cache merge good.twc @ -o good.twc",
                              "export --cache @ -o x.hpp"}) {
      const Outcome outcome = run(words.replace(words.find('@'), 1, name));
      EXPECT_EQ(outcome.status, 2) << words;
      EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr(name), HasSubstr(cause))) << words;
    }
  }
  EXPECT_EQ(read("good.twc"), encode_cache(golden_cache()));
}

TEST(Database, ReadsTheGoldenFile) {
  const Scratch scratch;
  const fs::path file = scratch.write("v1.db", read_file(golden / "v1.db"));
  TuningCache expected = golden_cache();
  expected.kernels[0].definition.launch = {{"grid.x", "ceil_div(n, tile)"}};
  expected.kernels[0].entries[1].sources.clear();
  expected.kernels[0].entries[1].static_shared_bytes = 0;
  expected.kernels[0].failures[0].record.sources.clear();
  expected.kernels[0].failures[0].record.span = {{{"n", {.low = 1025}}}};
  EXPECT_EQ(winners_of(file), expected);
  const Trial trial = Database(file, Database::Mode::existing).find_trial("key").value();
  EXPECT_EQ(trial.time_ms, 0.25);
  EXPECT_THAT(trial.samples_ms, ElementsAre(0.5, 0.25, 0.125));
}

TEST(Database, ExportsTheLatestWinnerOfEachWorkload) {
  const Scratch scratch;
  TuningCache cache = golden_cache();
  store_kernel(scratch.path("db"), cache.kernels[0]);
  cache.kernels[0].entries[1].fingerprint = "edited";
  store_kernel(scratch.path("db"), {cache.kernels[0].definition, {cache.kernels[0].entries[1]}});
  EXPECT_EQ(winners_of(scratch.path("db")).kernels[0].entries, cache.kernels[0].entries);
}

TEST(Database, LeavesOutWinnersWhoseParametersAreGone) {
  const Scratch scratch;
  CachedKernel kernel = golden_cache().kernels[0];
  store_kernel(scratch.path("db"), kernel);
  kernel.definition.parameters.pop_back();
  kernel.entries.pop_back();
  kernel.failures.clear();
  store_kernel(scratch.path("db"), kernel);
  std::string warning;
  EXPECT_THAT(winners_of(scratch.path("db"), &warning).kernels, ElementsAre(kernel));
  EXPECT_THAT(warning, HasSubstr("leaving out 1 winners"));
}

TEST(Database, RefusesOtherFilesAndLeavesThemAsTheyWere) {
  const Scratch scratch;
  scratch.write("notes", "These are my notes, which are long enough for SQLite to look at them.");
  Sqlite(scratch.path("foreign"), true).execute("CREATE TABLE mine (x)");
  store_kernel(scratch.path("newer"), {});
  Sqlite(scratch.path("newer"), true).execute("PRAGMA user_version = 99");
  for (const auto& [name, cause] : std::map<std::string, std::string>{
           {"notes", "not a database"}, {"foreign", "not a Tunewright"}, {"newer", "version 99"}}) {
    const fs::path file = scratch.path(name);
    const std::string before = read_file(file);
    EXPECT_THAT(error_of([&] { return Database(file, Database::Mode::create); }), HasSubstr(cause));
    EXPECT_EQ(read_file(file), before);
  }
}

}  // namespace
}  // namespace tunewright
