public class Roman {
    private static final int[] VALUES = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
    private static final String[] SIGNS = "M CM D CD C XC L XL X IX V IV I".split(" ");

    public static String of(int number) {
        if (number < 1) {
            throw new IllegalArgumentException("no such numeral");
        }
        StringBuilder numeral = new StringBuilder();
        for (int at = 0; at < VALUES.length; at++) {
            for (; number >= VALUES[at]; number -= VALUES[at]) {
                numeral.append(SIGNS[at]);
            }
        }
        return numeral.toString();
    }
}
