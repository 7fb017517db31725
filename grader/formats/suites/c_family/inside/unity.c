/* Unity, with its RUN_TEST and its output passed through the journal. */
#include "grader-journal.c"
#include "grader-settings.h"

static char printed[LONGEST_TEXT]; /* Unity's latest line */
static size_t printed_length;

static void hear(int character) {
    if (character != '\n' && printed_length + 1 < sizeof printed) printed[printed_length++] = (char)character;
    printed[printed_length] = 0;
    if (character != '\n') return;
    /* A line is FILE:LINE:TEST:FAIL: MESSAGE, or the same with IGNORE. */
    const char *verdict = strstr(printed, ":FAIL") ? strstr(printed, ":FAIL") : strstr(printed, ":IGNORE");
    if (verdict) {
        const char *message = strchr(verdict + 1, ':');
        struct failure seen = {Unity.TestFile, atoi(strchr(printed, ':') + 1), message ? message + 1 : ""};
        seen.message += *seen.message == ' ';
        note_failure(seen);
    }
    printed_length = 0;
}

#undef UNITY_OUTPUT_CHAR
#undef UNITY_OUTPUT_COLOR
#define UNITY_OUTPUT_CHAR(character) hear(character)
#include "unity.c"

/* A test file need not have these. */
__attribute__((weak)) void setUp(void) {}
__attribute__((weak)) void tearDown(void) {}

void grader_run_test(UnityTestFunction test, const char *title, const int line) {
    const char *name = chosen(title, NULL);
    UNITY_COUNTER_TYPE failures = Unity.TestFailures, ignores = Unity.TestIgnores;
    if (!name) return;
    begin_test(name);
    UnityDefaultTestRun(test, title, line);
    end_test(Unity.TestFailures != failures ? "failed" : Unity.TestIgnores != ignores ? "skipped" : "passed");
}

int grader_tests_main(int count, char **words);

int main(int count, char **words) {
    begin_run();
    grader_tests_main(count, words);
    end_run();
}
