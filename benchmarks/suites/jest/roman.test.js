const { toRoman } = require('./roman.js');

test('one', () => expect(toRoman(1)).toBe('I'));
test('four', () => expect(toRoman(4)).toBe('IV'));
test('nine', () => expect(toRoman(9)).toBe('IX'));
test('forty', () => expect(toRoman(40)).toBe('XL'));
test('many', () => expect(toRoman(1987)).toBe('MCMLXXXVII'));
test('zero', () => expect(() => toRoman(0)).toThrow(RangeError));
