package grader.junit;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectUniqueId;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestExecutionResult.Status;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs JUnit 5's tests. A parameterised test or a factory is a method whose runs appear only as it goes. */
public final class Junit5 extends Driver implements TestExecutionListener {
    private final Launcher launcher = LauncherFactory.create();
    private final Map<String, String> runs = new HashMap<>(); // the name of each method and run, by its id
    private TestPlan plan;

    public static void main(String[] arguments) throws Exception {
        new Junit5().start(arguments[0]);
    }

    @Override
    void run(List<Class<?>> classes) {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (Class<?> type : classes) {
            selectors.add(selectClass(type));
        }
        plan = discover(selectors);
        nameMethods();
        if (!isListing()) {
            selectors.clear();
            for (TestIdentifier method : methodsIn(plan.getRoots())) {
                for (String name : wantedOf(method)) {
                    selectors.add(selectUniqueId(idOf(name, method)));
                }
            }
            plan = discover(selectors);
        }
        for (TestIdentifier method : methodsIn(plan.getRoots())) {
            for (String name : wantedOf(method)) {
                verdicts.collect(name, name);
                verdicts.expect(name);
            }
        }
        launcher.execute(plan, this);
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier test) {
        String method = runs.get(test.getParentId().get());
        String number = UniqueId.parse(test.getUniqueId()).getLastSegment().getValue().substring(1);
        runs.put(test.getUniqueId(), method + "[" + number + "]");
        String name = countsAs(test);
        if (test.isTest() && isListing()) {
            String lasting = method + " " + test.getDisplayName().replaceFirst("^\\[\\d+\\] ", "");
            verdicts.collect(name, lasting.contains("@") ? name : lasting);
        } else if (test.isTest() && name != null && !name.endsWith("]")) {
            verdicts.expect(name);
        }
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (countsAs(test) != null) {
            verdicts.started(countsAs(test), runs.get(test.getUniqueId()).endsWith("]") ? test.getDisplayName() : "");
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String why) {
        for (String name : namesIn(test)) {
            verdicts.skipped(name, why);
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable error = result.getThrowable().orElse(new AssertionError());
        String name = countsAs(test);
        if (result.getStatus() == Status.ABORTED) {
            for (String each : namesIn(test)) {
                verdicts.aborted(each, error);
            }
        } else if (result.getStatus() == Status.FAILED && test.isTest() && name != null) {
            verdicts.failed(name, error);
        } else if (result.getStatus() == Status.FAILED) {
            for (String each : isListing() ? namesIn(test) : new ArrayList<String>()) {
                verdicts.collect(each, each); // or a method that never got as far as its runs would be lost
            }
            verdicts.failedAround(namesIn(test), error);
        } else if (name != null && test.isTest()) {
            verdicts.passed(name);
        } else if (name != null && name.equals(runs.get(test.getUniqueId())) && !isListing()) {
            verdicts.skipped(name, ""); // the method's own end, which only completes what its runs showed
        }
    }

    private boolean isListing() {
        return verdicts.wanted().isEmpty();
    }

    private TestPlan discover(List<DiscoverySelector> selectors) {
        return launcher.discover(LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                // By default @Timeout only asks the test to stop, which an endless loop never notices.
                .configurationParameter("junit.jupiter.execution.timeout.thread.mode.default", "SEPARATE_THREAD")
                .build());
    }

    private List<TestIdentifier> methodsIn(Collection<TestIdentifier> nodes) {
        List<TestIdentifier> methods = new ArrayList<>();
        for (TestIdentifier node : nodes) {
            if (node.getSource().orElse(null) instanceof MethodSource) {
                methods.add(node);
            } else {
                methods.addAll(methodsIn(plan.getChildren(node)));
            }
        }
        return methods;
    }

    /** Overloaded methods are numbered. */
    private void nameMethods() {
        List<TestIdentifier> methods = methodsIn(plan.getRoots());
        methods.sort(Comparator.comparing(TestIdentifier::getUniqueId));
        Map<String, Integer> namesakes = new HashMap<>();
        for (TestIdentifier method : methods) {
            MethodSource source = (MethodSource) method.getSource().get();
            String owner = "";
            for (UniqueId.Segment segment : UniqueId.parse(method.getUniqueId()).getSegments()) {
                owner += segment.getType().equals("class") ? segment.getValue() : "";
                owner += segment.getType().equals("nested-class") ? "$" + segment.getValue() : "";
            }
            String name = nameOf(owner, source.getMethodName());
            namesakes.put(name, namesakes.getOrDefault(name, 0) + 1);
            runs.put(method.getUniqueId(), namesakes.get(name) == 1 ? name : name + " #" + namesakes.get(name));
        }
    }

    /** The names, of the method or of its runs, that are known to count before it starts. */
    private List<String> wantedOf(TestIdentifier method) {
        String own = runs.get(method.getUniqueId());
        List<String> names = new ArrayList<>();
        if (isListing() && method.isTest()) {
            names.add(own);
        }
        for (String name : verdicts.wanted()) {
            if (name.equals(own) || method.isContainer() && name.startsWith(own + "[")) {
                names.add(name);
            }
        }
        return names;
    }

    private static UniqueId idOf(String name, TestIdentifier method) {
        UniqueId id = UniqueId.parse(method.getUniqueId());
        boolean isFactory = id.getLastSegment().getType().equals("test-factory");
        String[] numbers = name.replace("]", "").split("\\[");
        for (int at = 1; at < numbers.length; at++) {
            String dynamic = at + 1 < numbers.length ? "dynamic-container" : "dynamic-test";
            id = id.append(isFactory ? dynamic : "test-template-invocation", "#" + numbers[at]);
        }
        return id;
    }

    private String countsAs(TestIdentifier test) {
        return runs.containsKey(test.getUniqueId()) ? verdicts.countsAs(runs.get(test.getUniqueId())) : null;
    }

    private List<String> namesIn(TestIdentifier node) {
        List<String> names = new ArrayList<>();
        if (countsAs(node) != null) {
            names.add(countsAs(node));
        }
        for (String name : runs.containsKey(node.getUniqueId()) ? verdicts.wanted() : new ArrayList<String>()) {
            if (name.startsWith(runs.get(node.getUniqueId()) + "[")) {
                names.add(name);
            }
        }
        for (TestIdentifier child : plan.getChildren(node)) {
            names.addAll(namesIn(child));
        }
        return names;
    }
}
