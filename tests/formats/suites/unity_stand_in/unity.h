/* Not Unity, which no package holds: a stand-in with the few names that the driver and the tests use. */
#include "unity_internals.h"

#define UNITY_BEGIN() UnityBegin(__FILE__)
#define UNITY_END() (int)Unity.TestFailures
#define RUN_TEST(test) UnityDefaultTestRun(test, #test, __LINE__)
#define TEST_ASSERT_EQUAL(expected, actual) stand_in_compare(expected, actual, __LINE__)
#define TEST_IGNORE() stand_in_stop(&Unity.TestIgnores, __LINE__, "IGNORE")
#define TEST_PASS() longjmp(Unity.way_out, 1)
