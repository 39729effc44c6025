"""A file with a syntax error still yields its good methods, in their true places."""

import pytest

from support.parsing import methods_of, title

# A file's opening, one method with a slot for its name and its body, and the file's closing.
FILES = {
    "a.py": ("class A:\n", "    def {}(self):\n        {}\n\n", ""),
    "a.rb": ("class A\n", "  def {}(x)\n    {}\n  end\n\n", "end\n"),
    "A.java": ("class A {\n", "  @Deprecated\n  void {}() {{\n    {}\n  }}\n\n", "}\n"),
    "A.cs": ("class A\n{\n", "  void {}()\n  {{\n    {}\n  }}\n\n", "}\n"),
    "a.kt": ("class A {\n", "  fun {}() {{\n    {}\n  }}\n\n", "}\n"),
    "a.js": ("class A {\n", "  {}() {{\n    {}\n  }}\n\n", "}\n"),
    "a.ts": ("class A {\n", "  {}(): void {{\n    {}\n  }}\n\n", "}\n"),
    "a.php": ("<?php\nclass A {\n", "  function {}() {{\n    {}\n  }}\n\n", "}\n"),
    "a.go": ("package a\n", "func (a A) {}() {{\n\t{}\n}}\n\n", ""),
    "a.rs": ("impl A {\n", "  fn {}() {{\n    {}\n  }}\n\n", "}\n"),
    "a.c": ("", "static int\n{}(void)\n{{\n\t{}\n}}\n\n", ""),
    "a.cpp": ("", "void A::{}() {{\n  {}\n}}\n\n", ""),
}


def good_methods(file, middle):
    opening, method, closing = FILES[file]
    bodies = {"first": "go(1);", "broken": middle, "third": "go(3);", "last": "go(4);"}
    source = opening + "".join(method.format(*item) for item in bodies.items()) + closing
    return [(title(m), m.range, m.api) for m in methods_of(file, source) if m.name != "broken"]


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("damage", ["go(a,", "if (a) {", "a = = ]", "if a"])
def test_the_methods_around_a_broken_one_are_as_in_a_clean_file(file, damage):
    clean = good_methods(file, "go(2);")
    assert len(clean) == 3
    assert good_methods(file, damage) == clean
