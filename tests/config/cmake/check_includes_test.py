"""The lint's check of includes, on small trees with a table of their own."""

import pathlib
import subprocess
import tempfile
import unittest

CHECK = pathlib.Path(__file__).resolve().parents[3] / "config/cmake/check_includes.cmake"
TABLE = """
folder(storage/os)
folder(storage/git USES storage/os)
folder(storage/index USES storage/os)
folder(pipeline/edit USES storage/index)
folder(pipeline/edit/purge USES pipeline/edit)
folder(actors USES pipeline/edit)
"""
FOLDERS = ["storage/os", "storage/git", "storage/index", "pipeline/edit/purge", "actors"]


def check(file, line, table=TABLE):
    with tempfile.TemporaryDirectory() as name:
        root = pathlib.Path(name)
        for folder in FOLDERS:
            (root / folder).mkdir(parents=True)
        for path, text in {file: f"#pragma once\n\n{line}\n", "config/cmake/folders.cmake": table}.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        ran = subprocess.run(["cmake", f"-DROOT={root}", "-P", CHECK], capture_output=True, text=True)
        return ran.returncode, " ".join(ran.stderr.split())


class Includes(unittest.TestCase):
    def passes(self, *tree):
        self.assertEqual(check(*tree), (0, ""))

    def fails(self, words, *tree):
        status, said = check(*tree)
        self.assertNotEqual(status, 0)
        self.assertIn(words, said)

    def test_a_folder_includes_itself_what_it_uses_and_what_that_uses(self):
        for header in ["pipeline/edit/b.hpp", "storage/index/b.hpp", "storage/os/b.hpp"]:
            self.passes("pipeline/edit/a.cpp", f'#include "{header}"\n#include <re2/re2.h>')

    def test_an_include_against_the_order_fails_however_it_is_written(self):
        for line in ['#include "storage/git/b.hpp"', "# include <storage/git/b.hpp>  // one; two"]:
            self.fails("storage/os/a.hpp includes storage/git/b.hpp: against the order", "storage/os/a.hpp", line)

    def test_an_earlier_folder_must_be_declared(self):
        self.fails("has not declared that it uses storage/git", "storage/index/a.cpp", '#include "storage/git/b.hpp"')

    def test_a_sub_folder_is_part_of_its_parent_unless_it_has_a_line(self):
        self.passes("pipeline/edit/a.cpp", '#include "pipeline/edit/undo/b.hpp"')
        self.fails("against the order", "pipeline/edit/undo/a.cpp", '#include "actors/b.hpp"')
        self.fails("against the order", "pipeline/edit/a.cpp", '#include "pipeline/edit/purge/b.hpp"')

    def test_no_path_leads_around_the_table(self):
        for header in ["../git/b.hpp", "storage/os/../git/b.hpp", "tests/support/b.hpp"]:
            self.fails("no path from the root", "storage/os/a.cpp", f'#include "{header}"')

    def test_caf_stays_in_actors(self):
        self.passes("actors/a.cpp", "#include <caf/send.hpp>")
        self.fails("CAF stays in actors", "pipeline/edit/a.cpp", "#include <caf/send.hpp>")

    def test_a_new_folder_needs_a_line(self):
        self.fails("needs a line", "storage/cache/a.cpp", "")

    def test_the_table_cannot_declare_a_circle(self):
        circle = TABLE.replace("folder(storage/os)", "folder(storage/os USES storage/git)")
        self.fails("does not stand above it", "storage/os/a.cpp", "", circle)


if __name__ == "__main__":
    unittest.main()
