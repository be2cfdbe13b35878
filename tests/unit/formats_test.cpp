#include "tests/support/scratch.h"
#include "tuner/backends/npy.h"
#include "tuner/cache/bytes.h"
#include "tuner/production/collect.h"
#include "tuner/run/batch.h"
#include "tuner/store/database.h"

namespace tunewright {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// What tests/golden holds for format version 1.
TuningCache example_cache() {
  const DeviceModel model{"cuda", "Example GPU", "sm_90", 132, std::int64_t{80} << 30};
  const KernelDefinition definition{
      "scale",
      "cuda",
      true,
      {"block", "mode", "fast", "ratio"},
      {{"T", "exact", "name", true}, {"n", "nearest", "integer", false}},
      {{"block", "64"}, {"mode", "'plain'"}, {"fast", "false"}, {"ratio", "0.5"}},
      {{"tile", "4 * block"}},
      {{"grid.x", "ceil_div(n, tile)"}},
      {"n % 4 == 0"},
      {"tile <= n"}};
  const NamedValues winner{
      {"block", std::int64_t{128}}, {"mode", "packed"}, {"fast", true}, {"ratio", 2.0}};
  return {{{model, {{"warp_size", std::int64_t{32}}}}},
          {{definition,
            {{model,
              {{"T", "f16"}, {"n", std::int64_t{1024}}},
              std::nullopt,
              2,
              2,
              true,
              false,
              "a",
              "b",
              "c"},
             {model,
              {{"T", "f16"}, {"n", std::int64_t{4096}}},
              winner,
              0.25,
              std::nullopt,
              false,
              true,
              "d",
              "e",
              "f"}}}}};
}

void store(const fs::path& file, const CachedKernel& kernel) {
  Database database(file, Database::Mode::create);
  const std::int64_t run = database.add_run({kernel.definition, example_cache().devices[0]});
  for (const CacheEntry& entry : kernel.entries) {
    database.put_decision(run,
                          {to_text(entry.workload) + entry.fingerprint, entry.workload, entry});
  }
}

TuningCache winners_of(const fs::path& database, std::string* warning = nullptr) {
  return collect_winners({}, {database}, [&](const std::string& message) { *warning = message; });
}

// With a new length and checksum.
std::string with_body(unsigned version, const std::string& extra) {
  const std::string file = encode_cache(example_cache());
  ByteWriter writer;
  writer.raw(std::string_view(file).substr(0, 8));
  writer(version);
  writer(file.substr(16, file.size() - 20) + extra);
  writer(crc32(writer.bytes()));
  return writer.bytes();
}

const fs::path golden = TUNEWRIGHT_SOURCE_DIR "/tests/golden";

TEST(TuningCache, ReadsAndWritesTheGoldenFile) {
  EXPECT_EQ(read_cache(golden / "v1.twc"), example_cache());
  EXPECT_EQ(encode_cache(example_cache()), read_file(golden / "v1.twc"));
}

TEST(TuningCache, HasTheStandardChecksum) { EXPECT_EQ(crc32("123456789"), 0xcbf43926); }

TEST(TuningCache, RefusesEveryCutAndEveryFlippedBit) {
  const std::string file = encode_cache(example_cache());
  for (std::size_t i = 0; i < file.size(); ++i) {
    ASSERT_THAT(error_of([&] { decode_cache(file.substr(0, i)); }), HasSubstr("cut short"));
    for (int bit = 0; bit < 8; ++bit) {
      std::string damaged = file;
      damaged[i] = static_cast<char>(damaged[i] ^ (1 << bit));
      ASSERT_THROW(decode_cache(damaged), CacheError);
    }
  }
}

TEST(TuningCache, SkipsWhatANewerVersionCallsOptionalAndRefusesTheRest) {
  EXPECT_EQ(decode_cache(with_body(1, std::string("NEXT\0\0\0\0\1\0\0\0x", 13))), example_cache());
  EXPECT_THAT(error_of([] { decode_cache(with_body(1, std::string("NEXT\1\0\0\0\0\0\0\0", 12))); }),
              HasSubstr("'NEXT' needs a newer"));
  EXPECT_THAT(error_of([] { decode_cache(with_body(2, "")); }), HasSubstr("version 2"));
}

TEST(Database, ReadsTheGoldenFile) {
  const Scratch scratch;
  const fs::path file = scratch.write("v1.db", read_file(golden / "v1.db"));
  EXPECT_EQ(winners_of(file), example_cache());
  const Trial trial = Database(file, Database::Mode::existing).find_trial("key").value();
  EXPECT_EQ(trial.time_ms, 0.25);
  EXPECT_THAT(trial.samples_ms, ElementsAre(0.5, 0.25, 0.125));
}

TEST(Database, ExportsTheLatestWinnerOfEachWorkload) {
  const Scratch scratch;
  TuningCache cache = example_cache();
  store(scratch.path("db"), cache.kernels[0]);
  cache.kernels[0].entries[1].fingerprint = "edited";
  store(scratch.path("db"), {cache.kernels[0].definition, {cache.kernels[0].entries[1]}});
  EXPECT_EQ(winners_of(scratch.path("db")), cache);
}

TEST(Database, LeavesOutWinnersWhoseParametersAreGone) {
  const Scratch scratch;
  CachedKernel kernel = example_cache().kernels[0];
  store(scratch.path("db"), kernel);
  kernel.definition.parameters.pop_back();
  kernel.entries.pop_back();
  store(scratch.path("db"), kernel);
  std::string warning;
  EXPECT_THAT(winners_of(scratch.path("db"), &warning).kernels, ElementsAre(kernel));
  EXPECT_THAT(warning, HasSubstr("leaving out 1 winners"));
}

TEST(Database, RefusesOtherFilesAndLeavesThemAsTheyWere) {
  const Scratch scratch;
  scratch.write("notes", "These are my notes, which are long enough for SQLite to look at them.");
  Sqlite(scratch.path("foreign"), true).execute("CREATE TABLE mine (x)");
  store(scratch.path("newer"), {});
  Sqlite(scratch.path("newer"), true).execute("PRAGMA user_version = 99");
  for (const auto& [name, cause] : std::map<std::string, std::string>{
           {"notes", "not a database"}, {"foreign", "not a Tunewright"}, {"newer", "version 99"}}) {
    const fs::path file = scratch.path(name);
    const std::string before = read_file(file);
    EXPECT_THAT(error_of([&] { return Database(file, Database::Mode::create); }), HasSubstr(cause));
    EXPECT_EQ(read_file(file), before);
  }
}

std::vector<std::int32_t> read_integers(const std::string& content) {
  const Scratch scratch;
  const std::vector<std::byte> bytes = read_npy(scratch.write("x.npy", content), ScalarType::i32);
  const auto* first = reinterpret_cast<const std::int32_t*>(bytes.data());
  return {first, first + bytes.size() / 4};
}

TEST(Npy, ReadsAnyTypeByteOrderAndLayout) {
  const auto expected = ElementsAre(1, 2, 3, 4, 5, -6);
  EXPECT_THAT(read_integers(npy_file<std::int64_t>("<i8", "(6,)", {1, 2, 3, 4, 5, -6})), expected);
  EXPECT_THAT(read_integers(npy_file<double>("<f8", "(2, 3)", {1, 4, 2, 5, 3, -6}, true)),
              expected);
  EXPECT_THAT(read_integers(npy_file<std::uint8_t>(">i2", "()", {1, 2})), ElementsAre(258));
}

TEST(Npy, RefusesWhatItWouldMisread) {
  const auto error_for = [](const std::string& content) {
    return error_of([&] { read_integers(content); });
  };
  EXPECT_THAT(error_for(npy_file<double>("<f8", "(1,)", {0.5})), HasSubstr("not a whole number"));
  EXPECT_THAT(error_for(npy_file<double>("<f8", "(2,)", {1})), HasSubstr("cut short"));
  EXPECT_THAT(error_for(npy_file<double>("<c8", "(1,)", {1})), HasSubstr("'<c8'"));
  EXPECT_THAT(error_for("1,2,3,4,5,6"), HasSubstr("not a .npy file"));
}

TEST(MakeRule, UndoesACompilersEscapes) {
  EXPECT_THAT(read_make_rule("batch.o: a.h /my\\ files/b\\#$$.h \\\n c.h\n"),
              ElementsAre("a.h", "/my files/b#$.h", "c.h"));
}

TEST(FailedBatch, IsSplitAtItsSuspectsOrElseInHalves) {
  using Groups = std::vector<std::vector<std::size_t>>;
  EXPECT_EQ(split_batch({Status::compile_failed, "variant_2.generated:3: required from here"}, 4),
            (Groups{{2}, {0, 1, 3}}));
  EXPECT_EQ(split_batch({Status::compile_failed, "ptxas error"}, 4), (Groups{{0, 1}, {2, 3}}));
  EXPECT_EQ(split_batch({Status::timed_out}, 3), (Groups{{0}, {1}, {2}}));
}

}  // namespace
}  // namespace tunewright
