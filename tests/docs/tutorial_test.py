"""Follows the tutorial as a reader would: runs its commands in order, makes its edits, and compares what it shows."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from manual import ROOT, blocks

PREFIX = Path(os.environ["CUBELAB"]).parent.parent


def run(command, folder):
    # Line buffering puts the two streams in the order that a terminal shows.
    shell = ["stdbuf", "-oL", "bash", "-o", "pipefail", "-c", f'source "$0"; {command}', PREFIX / "set_env.sh"]
    return subprocess.run(shell, cwd=folder, check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def matches(shown, output):
    """`...` stands for any lines if it is alone on its own, and otherwise for a part of one."""
    lines = (
        r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    )
    return re.fullmatch("".join(lines), output) is not None


class Tutorial(unittest.TestCase):
    def follow(self, page, programs):
        self.assertIn("console", [block.language for block in blocks(page)])
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "work"
        shutil.copytree(ROOT / programs, folder)
        for block in blocks(page):
            if block.language == "diff":
                self.edit(folder / block.example.name, block.text.splitlines(keepends=True))
            elif block.language == "console":
                for step in re.split(r"(?m)^\$ ", block.text)[1:]:
                    command, shown = step.split("\n", 1)
                    result = run(command, folder)
                    message = f"\n$ {command}\n{result.stdout}\ndocs/{page} shows:\n{shown}"
                    self.assertTrue(result.returncode == 0 and matches(shown, result.stdout), message)

    def edit(self, path, diff):
        before, after = ("".join(line[1:] for line in diff if line[0] != other) for other in "+-")
        self.assertEqual(path.read_text().count(before), 1, before)
        path.write_text(path.read_text().replace(before, after))

    def test_every_step(self):
        self.follow("tutorial.md", "examples/tutorial")

    def test_the_policies_of_blaze(self):
        self.follow("blaze-policies.md", "examples")

    def test_only_what_is_marked_may_differ(self):
        self.assertTrue(matches("a ... c\n...\nz\n", "a b c\nx\ny\nz\n"))
        self.assertFalse(matches("a ... c\n", "a b\n c\n"))
        self.assertFalse(matches("a\n", "a\nb\n"))
        self.assertFalse(matches("1.5\n", "125\n"))


if __name__ == "__main__":
    unittest.main()
