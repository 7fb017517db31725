// GoogleTest, with a listener that writes the journal.
#include <map>
#include <string>

#include "grader-journal.c"
#include "grader-settings.h"

namespace {

std::map<const testing::TestInfo *, const char *> chosen_names;

class Listener : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo &test) override { begin_test(chosen_names[&test]); }

    void OnTestPartResult(const testing::TestPartResult &part) override {
        if (part.passed()) return;
        note_failure({part.file_name(), part.line_number(), part.summary()});
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        end_test(test.result()->Failed() ? "failed" : test.result()->Skipped() ? "skipped" : "passed");
    }

    void OnTestProgramEnd(const testing::UnitTest &) override { end_run(); }
};

// Gives GoogleTest's filter for the chosen tests.
std::string choose(const testing::UnitTest &all) {
    std::string filter;
    for (int suite = 0; suite < all.total_test_suite_count(); suite++) {
        for (int number = 0; number < all.GetTestSuite(suite)->total_test_count(); number++) {
            const testing::TestInfo *test = all.GetTestSuite(suite)->GetTestInfo(number);
            std::string title = std::string(test->test_suite_name()) + "." + test->name();
            bool is_off = ("." + title).find(".DISABLED_") != title.npos || title.find("/DISABLED_") != title.npos;
            if (!is_off && (chosen_names[test] = chosen(title.c_str(), test->file()))) filter += title + ":";
        }
    }
    return filter.empty() ? "-*" : filter;
}

}  // namespace

#ifdef __linux__
// CaptureStdout() and death tests make a file in /tmp, whatever TMPDIR is, and the sandbox forbids that.
extern "C" int mkstemp(char *path) {
    if (!strncmp(path, "/tmp/", 5)) memcpy(path, ".////", 5);
    return mkostemp(path, 0);
}
#endif

int grader_start(int count, char **words);  // the test file's own main, which may set things up

int main(int count, char **words) {
    testing::InitGoogleTest(&count, words);
    if (journal) {
        begin_run();
        testing::GTEST_FLAG(filter) = choose(*testing::UnitTest::GetInstance());
        testing::UnitTest::GetInstance()->listeners().Append(new Listener);
    }
    return grader_start(count, words);
}
