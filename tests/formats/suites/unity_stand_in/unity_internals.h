#pragma once
#include <setjmp.h>
#include <stdio.h>

#define UNITY_COUNTER_TYPE unsigned
#define UNITY_OUTPUT_CHAR(character) putchar(character)

typedef void (*UnityTestFunction)(void);
extern struct stand_in {
    const char *TestFile, *title;
    unsigned TestFailures, TestIgnores;
    jmp_buf way_out;
} Unity;

void UnityBegin(const char *file);
void UnityDefaultTestRun(UnityTestFunction test, const char *title, int line);
void stand_in_compare(long expected, long actual, int line);
void stand_in_stop(unsigned *count, int line, const char *verdict);
