package grader.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Writes the signed events that suites/journal.py reads. */
final class Journal {
    private static final int KEY_BYTES = 16;
    private static final int LONGEST_TEXT = 4000;

    private final OutputStream file;
    private final MessageDigest hash;
    private final String key;

    Journal(String path) throws IOException, GeneralSecurityException {
        byte[] random = new byte[KEY_BYTES];
        new SecureRandom().nextBytes(random);
        key = hex(random);
        file = new FileOutputStream(path);
        hash = MessageDigest.getInstance("SHA-256");
        System.out.println("journal key " + key);
    }

    /** A map of alternate names and values. */
    static Map<String, Object> fields(Object... pairs) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int at = 0; at < pairs.length; at += 2) {
            map.put((String) pairs[at], pairs[at + 1]);
        }
        return map;
    }

    synchronized void tell(String state, String name, Map<String, Object> more) {
        String signed = key + state + " " + more.getOrDefault("doubt", "") + " " + name;
        Map<String, Object> event = fields("state", state, "name", name);
        event.putAll(more);
        event.put("signature", hex(hash.digest(signed.getBytes(UTF_8))));
        try {
            file.write((json(event) + "\n").getBytes(UTF_8));
        } catch (IOException diskIsFull) {
            Runtime.getRuntime().halt(1);
        }
    }

    private static String hex(byte[] bytes) {
        StringBuilder digits = new StringBuilder();
        for (int at = 0; at < KEY_BYTES; at++) {
            digits.append(Integer.toHexString(0x100 | bytes[at] & 0xff), 1, 3);
        }
        return digits.toString();
    }

    private static String json(Object value) {
        if (value instanceof Map) {
            StringJoiner members = new StringJoiner(",", "{", "}");
            for (Map.Entry<?, ?> each : ((Map<?, ?>) value).entrySet()) {
                members.add(json(each.getKey()) + ":" + json(each.getValue()));
            }
            return members.toString();
        }
        if (value instanceof Collection) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            for (Object each : (Collection<?>) value) {
                items.add(json(each));
            }
            return items.toString();
        }
        return value instanceof String ? quoted((String) value) : String.valueOf(value);
    }

    private static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (char each : text.substring(0, Math.min(text.length(), LONGEST_TEXT)).toCharArray()) {
            if (each < ' ' || each == '"' || each == '\\') {
                out.append("\\u").append(Integer.toHexString(0x10000 | each), 1, 5);
            } else {
                out.append(each);
            }
        }
        return out.append('"').toString();
    }
}
