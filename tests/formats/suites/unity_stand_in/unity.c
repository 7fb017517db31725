#include "unity.h"

struct stand_in Unity;

void UnityBegin(const char *file) { Unity.TestFile = file; }

void UnityDefaultTestRun(UnityTestFunction test, const char *title, int line) {
    Unity.title = title;
    if (!setjmp(Unity.way_out)) test();
}

void stand_in_compare(long expected, long actual, int line) {
    char verdict[99];
    sprintf(verdict, "FAIL: Expected %ld Was %ld", expected, actual);
    if (expected != actual) stand_in_stop(&Unity.TestFailures, line, verdict);
}

void stand_in_stop(unsigned *count, int line, const char *verdict) {
    char said[300];
    sprintf(said, "%s:%d:%s:%s\n", Unity.TestFile, line, Unity.title, verdict);
    for (char *at = said; *at; at++) UNITY_OUTPUT_CHAR(*at);
    ++*count;
    longjmp(Unity.way_out, 1);
}
