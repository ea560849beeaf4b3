#include "src/checkpoint/store.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <hdf5.h>

#include <random>

#include "src/core/hash.hpp"
#include "tests/support/input_error.hpp"
#include "tests/support/scratch.hpp"

namespace mohs::checkpoint {
namespace {

Record edition(std::int64_t number) {
  Record record;
  record.put_integer("run/edition", number);
  record.put("job/text", "two\nlines, \"quoted\" \xc3\xa9");
  record.put("job/nothing", "");
  record.put("job/deep/integers", Record::Integers{INT64_MIN, -1, INT64_MAX});
  record.put("job/none", Record::Integers{});
  record.put("job/reals", Record::Reals{0.1, 1e300});
  return record;
}

class StoreTest : public testing::Test {
 protected:
  void save_editions(int count) {
    Store store(path);
    store.load();
    for (int number = 1; number <= count; ++number) store.save(edition(number));
  }

  void expect_fallback_to(int number) {
    const Loaded loaded = load(path).value();
    EXPECT_EQ(loaded.record, edition(number));
    EXPECT_NE(loaded.fallback.find("falling back to the previous"), std::string::npos);
  }

  test::ScratchDirectory scratch;
  std::string path = scratch.path("job.h5");
};

TEST_F(StoreTest, GivesBackWhatWasSaved) {
  EXPECT_FALSE(load(path));
  save_editions(3);
  EXPECT_EQ(load(path)->record, edition(3));
  EXPECT_EQ(load(path)->fallback, "");
  EXPECT_EQ(load(path + ".prev")->record, edition(2));
}

TEST_F(StoreTest, KnowsWhetherAnEarlierLoadStillHolds) {
  EXPECT_FALSE(Store(path).still_holds(""));
  save_editions(1);
  const std::string stamp = load(path)->stamp;
  Store store(path);
  EXPECT_TRUE(store.still_holds(stamp));
  store.save(edition(2));
  EXPECT_EQ(load(path + ".prev")->record, edition(1));
  EXPECT_FALSE(store.still_holds(stamp));
}

TEST_F(StoreTest, WritesAFileThatHdf5Opens) {
  save_editions(7);
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  const hid_t dataset = H5Dopen2(file, "run/edition", H5P_DEFAULT);
  std::int64_t number = 0;
  H5Dread(dataset, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, &number);
  H5Dclose(dataset);
  H5Fclose(file);
  EXPECT_EQ(number, 7);
}

TEST_F(StoreTest, FallsBackFromAnyFlippedBit) {
  save_editions(2);
  const std::string whole = test::read_file(path);
  std::mt19937_64 random(1);
  for (std::size_t at = 0; at < whole.size(); at += at < 160 ? 1 : 1 + random() % 64) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 << random() % 8));
    scratch.write("job.h5", damaged);
    SCOPED_TRACE(at);
    expect_fallback_to(1);
  }
}

TEST_F(StoreTest, FallsBackFromATruncatedOrMissingFile) {
  save_editions(2);
  const std::string whole = test::read_file(path);
  for (const std::size_t size : {0UL, 10UL, 511UL, 512UL, whole.size() / 2, whole.size() - 1}) {
    scratch.write("job.h5", whole.substr(0, size));
    expect_fallback_to(1);
  }
  std::filesystem::remove(path);
  expect_fallback_to(1);
}

TEST_F(StoreTest, KeepsTheGoodPreviousFileOverADamagedOne) {
  save_editions(2);
  scratch.write("job.h5", "ruined");
  Store store(path);
  store.load();
  store.save(edition(9));
  EXPECT_EQ(load(path)->record, edition(9));
  EXPECT_EQ(load(path + ".prev")->record, edition(1));
}

TEST_F(StoreTest, KeepsTheLastCheckpointWhenASaveFails) {
  save_editions(2);
  std::filesystem::create_symlink("/dev/full", path + ".tmp");
  Store store(path);
  store.load();
  EXPECT_THROW(store.save(edition(3)), Fault);
  EXPECT_EQ(load(path)->record, edition(2));
  EXPECT_EQ(load(path + ".prev")->record, edition(1));
}

TEST_F(StoreTest, RefusesAForeignFile) {
  scratch.write("job.h5", "a thesis");
  EXPECT_TRUE(test::refuses([&] { load(path); }, path, "not a mohs checkpoint"));
}

TEST_F(StoreTest, RefusesALaterFormatInsteadOfFallingBack) {
  save_editions(2);
  std::string header = fmt::format("mohs checkpoint\nformat {}\nbytes 0\nxxh128 {}\n",
                                   kFormatVersion + 1, hash_of(""));
  header += fmt::format("header {}\n", hash_of(header));
  header.resize(512);
  scratch.write("job.h5", header);
  EXPECT_TRUE(test::refuses([&] { load(path); }, path, "upgrade"));
}

TEST_F(StoreTest, HasOneWriterAtATime) {
  {
    const Store first(path);
    EXPECT_TRUE(test::refuses([&] { const Store second(path, 0); }, path, "in use"));
  }
  EXPECT_NO_THROW(Store(path, 0));
}

}  // namespace
}  // namespace mohs::checkpoint
