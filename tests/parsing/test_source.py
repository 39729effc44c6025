"""Files as people save them: in older encodings, and in the middle of a merge."""

from pathlib import PurePosixPath

import pytest

from findfn.parsing.files import parse_file
from support.parsing import methods_of, title


@pytest.mark.parametrize(
    ("encoding", "doc"),
    [
        # The second byte of the last letter is a backslash, which would join the next line.
        ("shift_jis", "メールを送信する機能"),
        ("gbk", "发送邮件给用户"),
        ("euc_kr", "사용자에게 메일을 보낸다"),
        ("cp1251", "Отправить письмо"),
        ("cp1252", "Mail ©"),
        ("cp1252", "Envoie à l'élève"),
        ("utf-16-le", "Sends mail"),
    ],
)
def test_encodings(encoding, doc):
    text = f"// {doc}\nvoid send(void) {{}}\nvoid stop(void) {{}}\n"
    methods = parse_file(PurePosixPath("a.c"), text.encode(encoding)).methods
    assert [(method.name, method.summary) for method in methods] == [("send", doc), ("stop", "")]


BRACES = "class A {{\n  {0} one() {{}}\n  {0} two() {{\n@\n  }}\n  {0} three() {{}}\n}}\n"
CLASSES = {
    "A.java": BRACES.format("void"),
    "A.cs": BRACES.format("void"),
    "a.cpp": BRACES.format("void") + ";",
    "a.ts": BRACES.format("public"),
    "a.js": BRACES.format("async"),
    "a.kt": BRACES.format("fun"),
    "a.php": "<?php " + BRACES.format("function"),
    "a.rs": BRACES.format("fn").replace("class", "impl"),
    "a.py": "class A:\n  def one(): pass\n  def two():\n@\n  def three(): pass\n",
    "a.rb": "class A\n  def one; end\n  def two\n@\n  end\n  def three; end\nend\n",
}


@pytest.mark.parametrize("base", ["", "||||||| base\n    old();\n"])
@pytest.mark.parametrize("file", CLASSES)
def test_a_merge_conflict_costs_no_method(file, base):
    conflict = f"<<<<<<< HEAD\n    ours();\n{base}=======\n    theirs();\n>>>>>>> topic"
    source = CLASSES[file].replace("@", conflict)
    methods = methods_of(file, source)
    assert list(map(title, methods)) == ["A.one", "A.two", "A.three"]
    assert methods[1].tokens == ["ours", "theirs"]
    assert methods[2].range.start.line == source[: source.index("three")].count("\n")


def test_two_versions_of_an_opening_line():
    conflict = "<<<<<<< HEAD\n    if (a) {\n=======\n    if (b) {\n>>>>>>> topic\n    }"
    methods = methods_of("A.java", CLASSES["A.java"].replace("@", conflict))
    assert list(map(title, methods)) == ["A.one", "A.two", "A.three"]
