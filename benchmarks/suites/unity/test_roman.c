#include "roman.h"
#include "unity.h"

void setUp(void) {}
void tearDown(void) {}

static void test_one(void) { TEST_ASSERT_EQUAL_STRING("I", to_roman(1)); }
static void test_four(void) { TEST_ASSERT_EQUAL_STRING("IV", to_roman(4)); }
static void test_nine(void) { TEST_ASSERT_EQUAL_STRING("IX", to_roman(9)); }
static void test_forty(void) { TEST_ASSERT_EQUAL_STRING("XL", to_roman(40)); }
static void test_many(void) { TEST_ASSERT_EQUAL_STRING("MCMLXXXVII", to_roman(1987)); }
static void test_zero(void) { TEST_ASSERT_EQUAL_STRING("", to_roman(0)); }

int main(void) {
    UNITY_BEGIN();
    RUN_TEST(test_one);
    RUN_TEST(test_four);
    RUN_TEST(test_nine);
    RUN_TEST(test_forty);
    RUN_TEST(test_many);
    RUN_TEST(test_zero);
    return UNITY_END();
}
