#include <gtest/gtest.h>

#include <stdexcept>

#include "roman.h"

TEST(Roman, one) { EXPECT_EQ(to_roman(1), "I"); }
TEST(Roman, four) { EXPECT_EQ(to_roman(4), "IV"); }
TEST(Roman, nine) { EXPECT_EQ(to_roman(9), "IX"); }
TEST(Roman, forty) { EXPECT_EQ(to_roman(40), "XL"); }
TEST(Roman, many) { EXPECT_EQ(to_roman(1987), "MCMLXXXVII"); }
TEST(Roman, zero) { EXPECT_THROW(to_roman(0), std::domain_error); }
