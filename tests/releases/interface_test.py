"""What programs rely on may grow, and nothing else: interface_test.py PATH/TO/gitmem [--record]

With --record, interface/commands.txt and interface/shapes.txt take in what is new. It refuses while
anything recorded is gone or has changed; to correct a wrong result, delete its line first.
"""

import sys
import tempfile
import unittest
from pathlib import Path

import shapes
from tour import Tour

PROGRAM = Path(sys.argv.pop(1))
DATA = Path(__file__).with_name("interface")


def table(file):
    lines = (DATA / file).read_text().splitlines()
    return dict(line.split(": ", 1) for line in lines if not line.startswith("#"))


class Interface(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.tour = Tour(PROGRAM, Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve())
        cls.found = cls.tour.take()
        cls.recorded = shapes.parse((DATA / "shapes.txt").read_text())

    def test_no_command_flag_or_choice_is_gone(self):
        gone = [f"{typed} {word}" for typed, words in table("commands.txt").items() for word in words.split()
                if word not in self.tour.words_after.get(typed, [])]
        self.assertEqual(gone, [])

    def test_no_key_is_gone_or_of_another_type(self):
        broken = [f"{name}: {fault}" for name, shape in self.recorded.items()
                  for fault in shapes.breaks(shape, self.found.get(name, {}))]
        self.assertEqual(broken, [])

    def test_every_command_and_tool_has_a_shape_or_a_reason(self):
        tools = [name.replace(" input ", " result ") for name in self.tour.schemas]
        known = self.recorded.keys() | table("without-shape.txt").keys()
        missing = [name for name in (*self.tour.commands, *self.tour.schemas, *tools)
                   if name not in known and not self.only_holds_others(name)]
        self.assertEqual(missing, [], "use these in tour.py and --record, or say why not in without-shape.txt")

    def only_holds_others(self, name):
        verbs = {other.removeprefix(f"{name} ") for other in self.tour.commands if other.startswith(f"{name} ")}
        stands_for_a_verb = verbs & {"list", "read", "status", "show"}
        return verbs and (stands_for_a_verb
                          or "needs a command" in self.tour.start(self.tour.program, *name.split()).stderr)


class Comparison(unittest.TestCase):
    def faults(self, before, after):
        recorded = shapes.parse(shapes.render({"x": shapes.shape_of([before])}))["x"]
        return list(shapes.breaks(recorded, shapes.shape_of([after])))

    def test_additions_pass(self):
        self.assertEqual(self.faults({"a": [{"b": 1}], "c": None}, {"a": [{"b": 0.5, "new": ""}], "c": "set"}), [])

    def test_a_removal_or_another_type_fails(self):
        for after in ({"a": [{}]}, {"a": [{"b": "1"}]}, {"a": [{"b": None}]}, {"a": {"b": 1}}):
            self.assertTrue(self.faults({"a": [{"b": 1}]}, after), after)

    def test_a_tool_may_not_require_more(self):
        before, after = (shapes.shape_of_schema({"type": "object", "required": names}) for names in (["a"], ["a", "b"]))
        self.assertTrue(list(shapes.breaks(before, after)))
        self.assertFalse(list(shapes.breaks(after, before)))


def record():
    kept = ["Interface.test_no_command_flag_or_choice_is_gone", "Interface.test_no_key_is_gone_or_of_another_type"]
    if not unittest.main(argv=[sys.argv[0], *kept], exit=False).result.wasSuccessful():
        sys.exit(1)
    words_after = {typed: words.split() for typed, words in table("commands.txt").items()}
    for typed, words in Interface.tour.words_after.items():
        words_after[typed] = list(dict.fromkeys(words_after.get(typed, []) + words))
    lines = (f"{typed}: {' '.join(words)}\n" for typed, words in sorted(words_after.items()))
    (DATA / "commands.txt").write_text("".join(lines))
    (DATA / "shapes.txt").write_text(shapes.render(Interface.found))


if "--record" in sys.argv:
    record()
else:
    unittest.main()
