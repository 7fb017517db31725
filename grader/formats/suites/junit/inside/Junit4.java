package grader.junit;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs JUnit 4's tests, and JUnit 3's. */
public final class Junit4 extends Driver {
    private static final String NOT_A_TEST = "initializationError"; // JUnit's name for a class's own failure

    public static void main(String[] arguments) throws Exception {
        new Junit4().start(arguments[0]);
    }

    @Override
    void run(List<Class<?>> classes) throws Exception {
        List<Selection> selections = new ArrayList<>();
        Set<Class<?>> taken = new HashSet<>();
        for (Class<?> type : classes) {
            if (holdsTests(type) && !taken.contains(type)) {
                Selection all = new Selection(type, null);
                taken.addAll(all.classes); // such as those that a suite runs
                selections.addAll(all.inTurn());
            }
        }
        for (Selection each : selections) {
            each.collect();
        }
        for (Selection each : selections) {
            each.run();
        }
    }

    private static boolean holdsTests(Class<?> type) {
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            for (Method method : each.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Test.class)) {
                    return true;
                }
            }
        }
        return type.isAnnotationPresent(RunWith.class) || TestCase.class.isAssignableFrom(type);
    }

    /** Those tests of a class that are wanted, or those that count under one name. */
    private final class Selection extends RunListener {
        final Set<Class<?>> classes = new HashSet<>();
        private final Class<?> type;
        private final Runner runner;
        private final Map<Description, String> names = new LinkedHashMap<>();
        private final Map<String, Integer> runs = new HashMap<>();
        private final List<String> expected = new ArrayList<>();
        private boolean isBroken;
        private boolean hasEnded;

        Selection(Class<?> type, String only) {
            this.type = type;
            runner = Request.aClass(type).getRunner();
            find(runner.getDescription(), only);
        }

        /** A parameterised class takes its methods in turns. A crash must be one name's, so they are parted. */
        List<Selection> inTurn() {
            Set<String> distinct = new LinkedHashSet<>(names.values());
            if (distinct.size() == names.size()) {
                return Collections.singletonList(this);
            }
            List<Selection> parts = new ArrayList<>();
            for (String name : distinct) {
                parts.add(new Selection(type, name));
            }
            return parts;
        }

        void collect() {
            for (String name : expected) {
                verdicts.collect(name, name);
                verdicts.expect(name);
            }
        }

        void run() {
            JUnitCore core = new JUnitCore();
            core.addListener(this);
            if (isBroken) {
                core.run(runner);
            } else if (!names.isEmpty()) {
                core.run(Request.runner(runner).filterWith(new Filter() {
                    @Override
                    public boolean shouldRun(Description description) {
                        return !namesIn(description).isEmpty();
                    }

                    @Override
                    public String describe() {
                        return "the tests that were asked for";
                    }
                }));
            }
        }

        @Override
        public void testStarted(Description test) {
            hasEnded = false;
            if (names.containsKey(test)) {
                verdicts.started(names.get(test), test.getMethodName().contains("[") ? test.getMethodName() : "");
            }
        }

        @Override
        public void testFailure(Failure failure) {
            Description test = failure.getDescription();
            hasEnded = true;
            if (names.containsKey(test)) {
                verdicts.failed(names.get(test), failure.getException());
            } else if (NOT_A_TEST.equals(test.getMethodName())) {
                verdicts.unloaded(Errors.described(failure.getException()));
            } else {
                verdicts.failedAround(namesIn(test), failure.getException());
            }
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            hasEnded = true;
            for (String name : namesIn(failure.getDescription())) {
                verdicts.aborted(name, failure.getException());
            }
        }

        @Override
        public void testIgnored(Description test) {
            for (String name : namesIn(test)) {
                verdicts.skipped(name, "");
            }
        }

        @Override
        public void testFinished(Description test) {
            if (!hasEnded && names.containsKey(test)) {
                verdicts.passed(names.get(test));
            }
        }

        /** Runs are numbered, as the label that JUnit gives one may come from the student's toString(). */
        private void find(Description description, String only) {
            classes.add(description.getTestClass());
            for (Description child : description.getChildren()) {
                find(child, only);
            }
            String label = description.getMethodName();
            isBroken |= NOT_A_TEST.equals(label);
            if (label == null || description.isSuite() || NOT_A_TEST.equals(label)) {
                return;
            }
            String method = label.split("[\\[( ]")[0];
            String run = nameOf(description.getClassName(), method);
            runs.put(run, runs.getOrDefault(run, -1) + 1);
            String name = names.containsKey(description)
                    ? names.get(description)
                    : verdicts.countsAs(label.equals(method) ? run : run + "[" + runs.get(run) + "]");
            if (name != null && (only == null || only.equals(name))) {
                names.put(description, name);
                expected.add(name);
            }
        }

        private Collection<String> namesIn(Description description) {
            List<String> found = new ArrayList<>();
            if (names.containsKey(description)) {
                found.add(names.get(description));
            }
            for (Description child : description.getChildren()) {
                found.addAll(namesIn(child));
            }
            return found;
        }
    }
}
