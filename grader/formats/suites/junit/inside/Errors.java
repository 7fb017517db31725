package grader.junit;

import static grader.junit.Journal.fields;

import java.util.Map;

/** What a test threw, as the fields of an event. No framework is named in a type, as any may be absent. */
final class Errors {
    private static final int MOST_CAUSES = 20;

    private Errors() {}

    static Map<String, Object> described(Throwable error) {
        Throwable cause = innermost(error);
        Map<String, Object> event = fields("places", Sources.places(cause.getStackTrace()));
        if (isTimeout(error) || error instanceof AssertionError && !Sources.beginsInTheProgram(error.getStackTrace())) {
            event.put("message", message(error));
            addValues(event, error);
        } else {
            String message = message(cause);
            event.put("traceback", cause.getClass().getName() + (message.isEmpty() ? "" : ": " + message));
        }
        return event;
    }

    /** Whether JUnit gave up waiting. It cannot stop the test's thread, which may then run for ever. */
    static boolean isTimeout(Throwable error) {
        StackTraceElement[] calls = error.getStackTrace();
        boolean isJunits = error.getClass().getName().startsWith("org.junit.")
                || calls.length > 0 && calls[0].getClassName().startsWith("org.junit.");
        return isJunits && message(error).contains("timed out after");
    }

    static String message(Throwable error) {
        try {
            return error.getMessage() == null ? "" : error.getMessage();
        } catch (RuntimeException inTheStudentsOwnException) {
            return "";
        }
    }

    /** The deepest cause that passed through the student's code or the tests. */
    private static Throwable innermost(Throwable error) {
        Throwable found = error;
        Throwable cause = error.getCause();
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            if (!Sources.places(cause.getStackTrace()).isEmpty()) {
                found = cause;
            }
        }
        return found;
    }

    private static void addValues(Map<String, Object> event, Throwable error) {
        try {
            event.putAll(fields("expected", value(error, "getExpected"), "actual", value(error, "getActual")));
        } catch (ReflectiveOperationException | RuntimeException hasNone) {
            // Its message says what there is to say.
        }
    }

    /** JUnit 4 gives a string, and JUnit 5 and AssertJ a wrapper. */
    private static String value(Throwable error, String getter) throws ReflectiveOperationException {
        Object given = error.getClass().getMethod(getter).invoke(error);
        Object value = given instanceof String ? given : given.getClass().getMethod("getValue").invoke(given);
        if (value instanceof String) {
            boolean isShownAlready = error.getStackTrace()[0].getClassName().startsWith("org.assertj.");
            return isShownAlready ? (String) value : "\"" + value + "\"";
        }
        return (String) given.getClass().getMethod("getStringRepresentation").invoke(given);
    }
}
