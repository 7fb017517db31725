# ruff: noqa: PT009, PT027

import unittest

from roman import to_roman


class Roman(unittest.TestCase):
    def test_one(self):
        self.assertEqual(to_roman(1), "I")

    def test_four(self):
        self.assertEqual(to_roman(4), "IV")

    def test_nine(self):
        self.assertEqual(to_roman(9), "IX")

    def test_forty(self):
        self.assertEqual(to_roman(40), "XL")

    def test_many(self):
        self.assertEqual(to_roman(1987), "MCMLXXXVII")

    def test_zero(self):
        self.assertRaises(ValueError, to_roman, 0)
