package grader.junit;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Notices an equals() that agrees with anything. The build makes each of the student's call this first. */
public final class Guard {
    private static final Map<Class<?>, Boolean> MATCHES_ANYTHING = new ConcurrentHashMap<>();
    private static volatile boolean hasMetAWildcard;

    private Guard() {}

    public static void comparing(Object self) {
        Class<?> type = self.getClass();
        if (!MATCHES_ANYTHING.containsKey(type)) {
            MATCHES_ANYTHING.put(type, false); // first, since the trial comes back here
            try {
                MATCHES_ANYTHING.put(type, self.equals(new Object()));
            } catch (RuntimeException | AssertionError expectsItsOwnType) {
                return;
            }
        }
        if (MATCHES_ANYTHING.get(type) && !hasMetAWildcard) {
            hasMetAWildcard = Sources.isComparedByTests(new Throwable().getStackTrace());
        }
    }

    /** Whether the tests have compared such an object since the last time of asking. */
    static boolean takeWildcard() {
        boolean met = hasMetAWildcard;
        hasMetAWildcard = false;
        return met;
    }
}
