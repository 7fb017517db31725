package grader.junit;

import static grader.junit.Journal.fields;
import static java.util.Collections.singleton;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns what JUnit reports into one verdict for each name that was asked for.
 *
 * <p>A name such as adds[2] is one run of a method. The name adds stands for all its runs, which must all pass.
 */
final class Verdicts {
    private final Journal journal;
    private final Set<String> wanted; // empty for the reference, whose tests are yet to be found
    private final Set<String> untold;
    private final Map<String, Integer> runsLeft = new HashMap<>();
    private final Set<String> passedOnce = new HashSet<>();
    private final Set<String> doubted = new HashSet<>();
    private String current = "";
    private String shownAs = "";
    private String lastPassed = "";

    Verdicts(Journal journal, Set<String> wanted) {
        this.journal = journal;
        this.wanted = wanted;
        untold = new LinkedHashSet<>(wanted);
    }

    Set<String> wanted() {
        return wanted;
    }

    /** The name under which this run of a test counts, or null if it is not wanted. */
    String countsAs(String run) {
        String method = run.split("\\[")[0];
        return wanted.isEmpty() || wanted.contains(run) ? run : wanted.contains(method) ? method : null;
    }

    /** Lists a test. They must be listed in the order in which they will run. */
    synchronized void collect(String name, String lasting) {
        untold.add(name);
        journal.tell("collected", "", fields("names", singleton(name), "lasting", singleton(lasting)));
    }

    /** The verdict on this name must wait for one more run. */
    synchronized void expect(String name) {
        runsLeft.put(name, runsLeft.getOrDefault(name, 0) + 1);
    }

    /** `arguments` tell this run from the method's others. */
    synchronized void started(String name, String arguments) {
        current = name;
        shownAs = arguments;
        Guard.takeWildcard();
        if (untold.contains(name)) {
            journal.tell("started", name, fields());
        }
    }

    synchronized void passed(String name) {
        passedOnce.add(name);
        if (Guard.takeWildcard()) {
            doubted.add(name);
        }
        ended(name, fields());
    }

    synchronized void skipped(String name, String why) {
        ended(name, fields("message", why));
    }

    /** An assumption did not hold. */
    synchronized void aborted(String name, Throwable error) {
        if (Sources.beginsInTheProgram(error.getStackTrace())) {
            conclude(name, "skipped", fields("message", Errors.message(error), "by_program", true));
        } else {
            skipped(name, Errors.message(error));
        }
    }

    synchronized void failed(String name, Throwable error) {
        Map<String, Object> event = Errors.described(error);
        event.put("account", shownAs);
        conclude(name, "failed", event);
        if (Errors.isTimeout(error) && !wanted.isEmpty()) {
            Runtime.getRuntime().halt(0); // the other tests go on in a new process, without that thread
        }
    }

    /** What a class does before or after its tests failed. It costs those that are left, or else the last. */
    synchronized void failedAround(Collection<String> names, Throwable error) {
        List<String> left = new ArrayList<>(names);
        left.retainAll(untold);
        if (left.isEmpty() && names.contains(lastPassed)) {
            untold.add(lastPassed);
            left.add(lastPassed);
        }
        for (String name : left) {
            conclude(name, "failed", Errors.described(error));
        }
    }

    /** JUnit itself could not go on, or could not begin. */
    synchronized void stopped(Map<String, Object> why) {
        if (untold.contains(current)) {
            conclude(current, "failed", why);
        } else if (runsLeft.isEmpty()) {
            unloaded(why);
        }
    }

    synchronized void unloaded(Map<String, Object> why) {
        journal.tell("unloaded", "", why);
    }

    synchronized void finish() {
        for (String name : untold) {
            journal.tell("missing", name, fields());
        }
    }

    private void ended(String name, Map<String, Object> ifSkipped) {
        runsLeft.put(name, runsLeft.getOrDefault(name, 1) - 1);
        if (runsLeft.get(name) > 0) {
            return;
        }
        if (passedOnce.contains(name)) {
            conclude(name, "passed", fields("doubt", doubted.contains(name) ? "wildcard" : ""));
        } else {
            conclude(name, "skipped", ifSkipped);
        }
    }

    private void conclude(String name, String state, Map<String, Object> event) {
        if (untold.remove(name)) {
            journal.tell(state, name, event);
            lastPassed = state.equals("passed") ? name : lastPassed;
        }
    }
}
