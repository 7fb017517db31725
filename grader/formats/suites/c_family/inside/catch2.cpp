// Catch2's own code, in version 2 or 3, with a reporter that writes the journal.
#include <map>
#include <string>

#include "grader-journal.c"
#define CATCH_CONFIG_RUNNER
#include "grader-settings.h"
#if __has_include("catch_amalgamated.cpp")
#define CATCH_AMALGAMATED_CUSTOM_MAIN
#include "catch_amalgamated.cpp"
#endif

namespace {

std::map<std::string, const char *> chosen_names;

std::string identity(const Catch::TestCaseInfo &test) {
    return test.name + "\n" + test.lineInfo.file + "\n" + std::to_string(test.lineInfo.line);
}

// The chosen tests get a tag, since a filter cannot spell every name.
bool choose(const Catch::TestCaseInfo &test) {
    return !test.isHidden() && (chosen_names[identity(test)] = chosen(test.name.c_str(), test.lineInfo.file));
}

#if CATCH_VERSION_MAJOR == 2
struct Reporter;
using Base = Catch::StreamingReporterBase<Reporter>;
using Nothing = bool;

bool was_skipped(const Catch::Counts &) { return false; }

void tag_the_chosen() {
    for (const auto &test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests())
        if (choose(test)) const_cast<Catch::TestCase &>(test).lcaseTags.push_back("grader");
}
#else
using Base = Catch::StreamingReporterBase;
using Nothing = void;

bool was_skipped(const Catch::Counts &tests) { return !tests.passed && !tests.failed && !tests.failedButOk; }

void tag_the_chosen() {
    for (auto *test : Catch::getRegistryHub().getTestCaseRegistry().getAllInfos())
        if (choose(*test)) test->tags.emplace_back("grader");
}
#endif

struct Reporter : Base {
    using Base::Base;
    bool is_meant_to_fail = false;

    static std::string getDescription() { return "Writes the grader's journal"; }

    // The sections that led here, and what the test said with INFO or CAPTURE.
    std::string context(const Catch::AssertionStats &stats) const {
        std::string text;
        for (size_t at = 1; at < m_sectionStack.size(); at++) text += "SECTION(\"" + m_sectionStack[at].name + "\")\n";
        for (const auto &said : stats.infoMessages)
            if (said.type == Catch::ResultWas::Info) text += said.message + "\n";
        return text;
    }

    void testCaseStarting(const Catch::TestCaseInfo &test) override {
        Base::testCaseStarting(test);
        is_meant_to_fail = test.expectedToFail();
        begin_test(chosen_names[identity(test)]);
    }

    void assertionStarting(const Catch::AssertionInfo &) override {}

    Nothing assertionEnded(const Catch::AssertionStats &stats) override {
        const Catch::AssertionResult &result = stats.assertionResult;
        if (result.isOk()) return Nothing();
        bool has_thrown = result.getResultType() == Catch::ResultWas::ThrewException;
        // For an exception between assertions, the expression is only a note in braces.
        bool is_written = result.hasExpression() && result.getExpression()[0] != '{';
        std::string said(result.getMessage());
        std::string written = is_written ? result.getExpressionInMacro() : has_thrown ? "" : said;
        std::string values = result.hasExpandedExpression() ? result.getExpandedExpression() : "";
        note_failure({result.getSourceInfo().file, int(result.getSourceInfo().line), written.c_str(),
                      values.c_str(), has_thrown ? said.c_str() : "", context(stats).c_str()});
        return Nothing();
    }

    // Only the system's library handles signals. It raises them again, and the test then counts as crashed.
    void fatalErrorEncountered(Catch::StringRef) override { journal = nullptr; }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        const Catch::Counts &tests = stats.totals.testCases;
        const char *if_it_failed = !tests.failedButOk ? "failed" : is_meant_to_fail ? "passed" : "xfailed";
        end_test(was_skipped(tests) ? "skipped" : tests.passed ? "passed" : if_it_failed);
        Base::testCaseEnded(stats);
    }
};

}  // namespace

CATCH_REGISTER_REPORTER("grader", Reporter)

int main() {
    // The seed is fixed so that the same code gets the same mark.
    const char *words[] = {"tests", "--reporter", "grader", "--order", "decl", "--rng-seed", "1", "[grader]"};
    Catch::Session session;
    begin_run();
    tag_the_chosen();
    session.run(sizeof words / sizeof *words, words);
    end_run();
}
