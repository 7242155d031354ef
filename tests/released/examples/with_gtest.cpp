// Your own GoogleTest program. It is linked with axpy.cu, which registers the workload.

#include <warpgauge/gtest.hpp>

// With no GPU, this test is reported as skipped.
TEST(Axpy, UnrolledIsRight) { EXPECT_TRUE(warpgauge::verifies("axpy", "unrolled")); }

// A selection narrows what is verified, as the command line's options do.
TEST(Ring, ThrustIsRightOnTheCpu) {
  EXPECT_TRUE(warpgauge::verifies({.workloads = {"ring"}, .variants = {"thrust"}, .paths = {"cpu"}},
                                  {.largest = 1000}));
}
