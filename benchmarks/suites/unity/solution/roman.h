/* The numeral lasts until the next call. */
const char *to_roman(int number);
