#include "roman.h"

#include <stdexcept>
#include <utility>

std::string to_roman(int number) {
    static const std::pair<int, const char *> signs[] = {
        {1000, "M"}, {900, "CM"}, {500, "D"}, {400, "CD"}, {100, "C"}, {90, "XC"}, {50, "L"},
        {40, "XL"},  {10, "X"},   {9, "IX"},  {5, "V"},    {4, "IV"},  {1, "I"},
    };
    if (number < 1) throw std::domain_error("no such numeral");
    std::string numeral;
    for (auto [value, sign] : signs)
        for (; number >= value; number -= value) numeral += sign;
    return numeral;
}
