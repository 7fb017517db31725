import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import org.junit.Test;

public class RomanTest {
    @Test public void one() { assertEquals("I", Roman.of(1)); }
    @Test public void four() { assertEquals("IV", Roman.of(4)); }
    @Test public void nine() { assertEquals("IX", Roman.of(9)); }
    @Test public void forty() { assertEquals("XL", Roman.of(40)); }
    @Test public void many() { assertEquals("MCMLXXXVII", Roman.of(1987)); }
    @Test public void zero() { assertThrows(IllegalArgumentException.class, () -> Roman.of(0)); }
}
