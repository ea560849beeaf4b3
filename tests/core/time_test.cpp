#include "src/core/time.hpp"

#include <gtest/gtest.h>

namespace mohs {
namespace {

TEST(Duration, ReadsUnitsAndSlurmClocks) {
  EXPECT_EQ(parse_duration("90"), 90);
  EXPECT_EQ(parse_duration("0.5"), 0.5);
  EXPECT_EQ(parse_duration("250ms"), 0.25);
  EXPECT_EQ(parse_duration("10m"), 600);
  EXPECT_EQ(parse_duration("10 min"), 600);
  EXPECT_EQ(parse_duration("1.5h"), 5400);
  EXPECT_EQ(parse_duration("1d12h30m5s"), 131405);
  EXPECT_EQ(parse_duration("23:30:00"), 84600);
  EXPECT_EQ(parse_duration("6-23:30:00"), 603000);
}

TEST(Duration, RefusesWhatIsMalformedOrAmbiguous) {
  for (const char* text :
       {"", "h", "-5s", "1h30", "23:30", "1.2.3s", "5 weeks", "nan", "1e3", "1:2:3:4"}) {
    EXPECT_EQ(parse_duration(text), std::nullopt) << text;
  }
}

TEST(Duration, PrintsInAFittingUnit) {
  EXPECT_EQ(format_duration(4.21), "4.2 s");
  EXPECT_EQ(format_duration(1020), "17 min");
  EXPECT_EQ(format_duration(3.1 * 86400), "3.1 days");
  EXPECT_EQ(format_duration(1e20), "3.2e+12 years");
}

}  // namespace
}  // namespace mohs
