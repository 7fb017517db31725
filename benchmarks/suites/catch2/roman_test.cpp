#include <catch2/catch.hpp>

#include <stdexcept>

#include "roman.h"

TEST_CASE("one") { CHECK(to_roman(1) == "I"); }
TEST_CASE("four") { CHECK(to_roman(4) == "IV"); }
TEST_CASE("nine") { CHECK(to_roman(9) == "IX"); }
TEST_CASE("forty") { CHECK(to_roman(40) == "XL"); }
TEST_CASE("many") { CHECK(to_roman(1987) == "MCMLXXXVII"); }
TEST_CASE("zero") { CHECK_THROWS_AS(to_roman(0), std::domain_error); }
