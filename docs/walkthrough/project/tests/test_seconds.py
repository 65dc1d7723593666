import unittest

from durations import show


class Seconds(unittest.TestCase):
    def test_under_a_minute(self):
        self.assertEqual(show(59), "59s")
