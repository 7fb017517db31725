SIGNS = {1000: "M", 900: "CM", 500: "D", 400: "CD", 100: "C", 90: "XC", 50: "L", 40: "XL"}
SIGNS |= {10: "X", 9: "IX", 5: "V", 4: "IV", 1: "I"}


def to_roman(number):
    if number < 1:
        raise ValueError("no such numeral")
    numeral = ""
    for value, sign in SIGNS.items():
        count, number = divmod(number, value)
        numeral += sign * count
    return numeral
