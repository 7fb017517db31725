package grader.junit;

import static grader.junit.Journal.fields;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs the classes of one test file. Each version of JUnit has a subclass.
 *
 * <p>The order comes on standard input, as lines of tab-separated words: see adapter.py and builder.py.
 */
abstract class Driver {
    Verdicts verdicts;
    private final List<String> classes = new ArrayList<>();

    abstract void run(List<Class<?>> testClasses) throws Exception;

    final void start(String journal) throws Exception {
        verdicts = new Verdicts(new Journal(journal), readOrder());
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override
            public void run() {
                reportExit();
            }
        });
        try {
            List<Class<?>> found = new ArrayList<>();
            for (String name : classes) {
                addWithInner(Class.forName(name, false, Driver.class.getClassLoader()), found);
            }
            run(found);
            verdicts.finish();
        } catch (Throwable error) { // such as running out of memory, which JUnit 5 does not catch
            verdicts.stopped(Errors.described(error));
        }
        Runtime.getRuntime().halt(0); // the program may have left a thread running
    }

    /** A test's name holds its class, unless that is the file's main one. */
    final String nameOf(String className, String method) {
        String main = classes.get(0);
        String within = className.equals(main) || className.startsWith(main + "$")
                ? className.substring(main.length())
                : className.substring(className.lastIndexOf('.') + 1);
        return (within.replace('$', '.') + "." + method).replaceFirst("^\\.", "");
    }

    private Set<String> readOrder() throws Exception {
        Set<String> wanted = new LinkedHashSet<>();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split("\t", -1);
            if (words[0].equals("class")) {
                classes.add(words[1]);
            } else if (words[0].equals("test")) {
                wanted.add(words[1]);
            } else {
                Sources.add(words[1], words[2], words[3]);
            }
        }
        return wanted;
    }

    /** Gradle and Maven run static inner classes too. */
    private static void addWithInner(Class<?> type, List<Class<?>> found) {
        if (!Modifier.isAbstract(type.getModifiers())) {
            found.add(type);
        }
        Class<?>[] inner = type.getDeclaredClasses();
        Arrays.sort(inner, new Comparator<Class<?>>() {
            @Override
            public int compare(Class<?> one, Class<?> other) {
                return one.getName().compareTo(other.getName());
            }
        });
        for (Class<?> each : inner) {
            if (Modifier.isStatic(each.getModifiers())) {
                addWithInner(each, found);
            }
        }
    }

    /** The thread that called System.exit() is still waiting in it, so its line can be found. */
    private void reportExit() {
        for (StackTraceElement[] calls : Thread.getAllStackTraces().values()) {
            for (StackTraceElement call : calls) {
                if (call.getClassName().equals("java.lang.Runtime") && call.getMethodName().equals("exit")) {
                    verdicts.stopped(fields("traceback", "System.exit", "places", Sources.places(calls)));
                }
            }
        }
        Runtime.getRuntime().halt(0);
    }
}
