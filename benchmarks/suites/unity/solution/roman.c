#include "roman.h"

#include <string.h>

const char *to_roman(int number) {
    static const int values[] = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
    static const char *signs[] = {"M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"};
    static char numeral[32];
    numeral[0] = 0;
    for (int at = 0; at < 13; at++)
        for (; number >= values[at]; number -= values[at]) strcat(numeral, signs[at]);
    return numeral;
}
