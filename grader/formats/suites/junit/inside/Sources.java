package grader.junit;

import static grader.junit.Journal.fields;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Whose file each call was made in. A file is known by its package and its name, as in a stack trace. */
final class Sources {
    private static final int MOST_PLACES = 6;
    private static final Map<String, String> SHOWN = new HashMap<>(); // the path from the repository's root
    private static final Map<String, String> STUDENTS = new HashMap<>(); // the path from here

    private Sources() {}

    /** `path` is empty for a file of the instructor's, which is not here to be read. */
    static void add(String key, String shown, String path) {
        SHOWN.put(key, shown);
        if (!path.isEmpty()) {
            STUDENTS.put(key, path);
        }
    }

    /** Whether the innermost call that is no library's is the student's. */
    static boolean beginsInTheProgram(StackTraceElement[] calls) {
        for (StackTraceElement call : calls) {
            if (SHOWN.containsKey(keyOf(call))) {
                return STUDENTS.containsKey(keyOf(call));
            }
        }
        return false;
    }

    /** Whether nothing of the student's but equals() lies between here and a test. */
    static boolean isComparedByTests(StackTraceElement[] calls) {
        for (StackTraceElement call : calls) {
            if (SHOWN.containsKey(keyOf(call)) && !call.getMethodName().equals("equals")) {
                return !STUDENTS.containsKey(keyOf(call));
            }
        }
        return false;
    }

    static List<Map<String, Object>> places(StackTraceElement[] calls) {
        List<Map<String, Object>> places = new ArrayList<>();
        StackTraceElement previous = null;
        for (StackTraceElement call : calls) {
            String key = keyOf(call);
            int line = call.getLineNumber();
            if (SHOWN.containsKey(key) && line > 0 && !call.equals(previous) && places.size() < MOST_PLACES) {
                places.add(fields("file", SHOWN.get(key), "line", line, "code", code(STUDENTS.get(key), line)));
                previous = call;
            }
        }
        return places;
    }

    private static String keyOf(StackTraceElement call) {
        String name = call.getClassName();
        return name.substring(0, name.lastIndexOf('.') + 1) + call.getFileName();
    }

    private static String code(String path, int line) {
        try {
            String text = path == null ? "" : new String(Files.readAllBytes(Paths.get(path)), UTF_8);
            String[] lines = text.split("\r\n?|\n");
            return line <= lines.length ? lines[line - 1].trim() : "";
        } catch (IOException programRemovedIt) {
            return "";
        }
    }
}
