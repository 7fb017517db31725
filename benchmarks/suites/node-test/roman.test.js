const assert = require('node:assert/strict');
const test = require('node:test');
const { toRoman } = require('./roman.js');

test('one', () => assert.equal(toRoman(1), 'I'));
test('four', () => assert.equal(toRoman(4), 'IV'));
test('nine', () => assert.equal(toRoman(9), 'IX'));
test('forty', () => assert.equal(toRoman(40), 'XL'));
test('many', () => assert.equal(toRoman(1987), 'MCMLXXXVII'));
test('zero', () => assert.throws(() => toRoman(0), RangeError));
