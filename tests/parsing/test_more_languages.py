"""The languages beyond those of the training data, and namespaces."""

from pathlib import PurePosixPath

import pytest

from findfn.base.errors import FindfnError
from findfn.parsing.files import parse_file
from findfn.parsing.formats.file_types import file_name_for, type_named
from findfn.parsing.snippets.snippet import Snippet

pytestmark = pytest.mark.filterwarnings("ignore:int argument support")

# Each has an import, a value, and a documented function `add` that calls `save`.
SAMPLES = {
    "cart.sh": (
        """#!/bin/bash
source ./lib.sh
LIMIT=5
# Adds an item.
add() {
  local line=$1
  save "$line"
}
@test "adds two" {
  run add
}
""",
        'value LIMIT, method add, method test "adds two"',
    ),
    "cart.lua": (
        """local store = require("store")
local insert = table.insert
local Cart = { limit = 5, empty = function() return 0 end }
--- Adds an item.
-- @param item what to add
function Cart:add(item) store.save(item) end
local count = function() return 1 end
describe("cart", function() it("adds two", function() ok() end) end)
""",
        'value Cart, method Cart.empty, method Cart.add, method count, method cart.it "adds two"',
    ),
    "Cart.swift": (
        """import Foundation
let limit = 5
struct Cart {
  var total: Int { 0 }
  init() {}
}
extension Cart {
  // MARK: - Changes
  /// Adds an item.
  func add(_ item: Item) { save(item) }
}
""",
        "value limit, type Cart, method Cart.total, method Cart.init, method Cart.add",
    ),
    "Cart.scala": (
        """package shop
import shop.Store
object Cart {
  val Limit = 5
  /** Adds an item. */
  def add(item: Item): Unit = save(item)
  test("adds two") { ok() }
  it should "be empty" in { ok() }
}
""",
        'type Cart, value Cart.Limit, method Cart.add, method Cart.test "adds two",'
        ' method Cart.should "be empty"',
    ),
    "cart.zig": (
        """const std = @import("std");
const limit = 5;
pub const Cart = struct {
    /// Adds an item.
    pub fn add(item: Item) void { const n = 1; save(item, n); }
};
test "adds two" { try ok(); }
""",
        'value limit, type Cart, method Cart.add, method test "adds two"',
    ),
    "cart.ex": (
        '''defmodule Shop.Cart do
  @moduledoc "A basket."
  alias Shop.Store
  @limit 5

  @doc """
  Adds an item.
  """
  @spec add(term) :: :ok
  def add(nil), do: :ok
  def add(item) when item > 0 do
    save(item)
  end

  def add(item, count), do: {item, count}
  test "adds two" do
    ok()
  end
end
''',
        'type Cart, value Cart.limit, method Cart.add, method Cart.add, method Cart.test "adds two"',
    ),
    "Cart.hs": (
        """module Cart where
import Store
data Cart = Empty | Full
limit :: Int
limit = 5
-- | Adds an item.
add :: Int -> Cart
add 0 = Empty
add item = save item
total :: Cart -> Int
total = length . show
""",
        "type Cart, value limit, method add, method total",
    ),
    "Cart.m": (
        """#import "Cart.h"
NS_ASSUME_NONNULL_BEGIN
typedef NS_ENUM(NSInteger, State) { StateOpen };
static const int limit = 5;
@implementation Cart
/// Adds an item.
- (void)add:(Item *)item count:(int)count API_AVAILABLE(ios(13.0)) { [store save:item]; }
@end
""",
        "type State, value State.StateOpen, value limit, method Cart.add:count:",
    ),
    "Cart.pm": (
        """package Shop::Cart;
use strict;
use constant LIMIT => 5;

=head2 add

Adds an I<item>.

=cut

sub add { $store->save(shift); }
package Till;
my %keys = (ring => sub { 1 });
subtest 'adds two' => sub { ok(1) };
""",
        "value Cart.LIMIT, method Cart.add, value Till.keys, method Till.ring,"
        ' method Till.subtest "adds two"',
    ),
    "cart.jl": (
        '''using Store
const LIMIT = 5
struct Cart{T} <: Basket end
"""
    add(cart, item)

Adds an item.
"""
function add(cart, item::T) where T
    save(item)
end
Base.length(cart::Cart) = 0
@testset "adds two" begin ok() end
''',
        'value LIMIT, type Cart, method add, method Base.length, method testset "adds two"',
    ),
    "cart.ml": (
        """open Store
type t = Empty | Full
let limit = 5
(** Adds an [item]. *)
let add item = let twice n = n + n in save item
""",
        "type t, value limit, method add",
    ),
    "cart.ps1": (
        """Import-Module Store
$Limit = 5
function add($item) {
  <#
  .SYNOPSIS
  Adds an item.
  .PARAMETER item
  #>
  save $item
}
Describe "cart" { It "adds two" { ok } }
""",
        'value $Limit, method add, method cart.It "adds two"',
    ),
    "Cart.sol": (
        """pragma solidity ^0.8.0;
contract Cart {
  uint constant LIMIT = 5;
  event Added(uint item);
  /// @notice Adds an item.
  function add(uint item) public { save(item); }
}
""",
        "type Cart, value Cart.LIMIT, type Cart.Added, method Cart.add",
    ),
    "cart.f90": (
        """module cart
  use store
  integer, parameter :: limit = 5
contains
  !> Adds an item.
  subroutine add(item)
    call save(item)
  end subroutine
end module
""",
        "type cart, value cart.limit, method cart.add",
    ),
    "add.m": (
        """function total = add(item)
% ADD Adds an item.
total = save(item);
end
""",
        "method add",
    ),
}


def parse(file, source):
    return parse_file(PurePosixPath(file), source.encode())


def outline(file, source):
    return ", ".join(
        f"{unit.kind.name.lower()} {'.'.join(filter(None, (unit.container, unit.name)))}"
        for unit in parse(file, source).units
        if unit.kind.name != "BLOCK"
    )


def add_in(file):
    return next(unit for unit in parse(file, SAMPLES[file][0]).methods if unit.name[:3] == "add")


@pytest.mark.parametrize("file", SAMPLES)
def test_units(file):
    source, expected = SAMPLES[file]
    assert outline(file, source) == expected
    assert outline(file, "\ufeff" + source.replace("\n", "\r\n")) == expected
    for unit in parse(file, source).methods:
        assert unit.is_test == ('"' in unit.name)


@pytest.mark.parametrize("file", SAMPLES)
def test_doc_and_calls(file):
    add = add_in(file)
    assert add.summary == "Adds an item."
    assert [call.rpartition(".")[2] for call in add.api] == ["save"]
    assert add.has_body


@pytest.mark.parametrize("file", SAMPLES)
def test_a_file_that_is_cut_short_gives_units_within_it(file):
    source = SAMPLES[file][0]
    for end in range(0, len(source), 11):
        lines = source[:end].count("\n") + 1
        assert all(unit.rows.stop <= lines for unit in parse(file, source[:end]).units)


@pytest.mark.parametrize(
    ("file", "rows", "signature"),
    [
        ("cart.ex", range(5, 13), "def add(nil)"),
        ("Cart.hs", range(5, 9), "add :: Int -> Cart"),
    ],
)
def test_clauses_are_one_unit_with_their_doc_and_type(file, rows, signature):
    assert (add_in(file).rows, add_in(file).signature) == (rows, signature)


def test_a_data_set_in_a_language_without_a_grammar_is_refused():
    with pytest.raises(FindfnError, match="cannot parse the language 'dart'"):
        Snippet("void main() {}", "dart")


def test_a_doc_may_follow_an_ocaml_signature():
    source = "val a : t -> t\n(** First. *)\n\n(** Second. *)\nval b : t -> t\n(** Third. *)\nval c : t\n"
    assert [unit.summary for unit in parse("a.mli", source).units] == [
        "First.",
        "Second.",
        "Third.",
    ]


def test_a_keyword_is_dropped_only_in_its_language_and_not_in_prose():
    assert "local" not in add_in("cart.sh").words
    assert "local" in parse("a.lua", "function f()\n  warn('no local tree')\nend").units[0].words
    assert "local" in parse("a.py", "def f():\n  local = 1").units[0].words


@pytest.mark.parametrize(
    ("file", "source", "language"),
    [
        ("deploy", "#!/usr/bin/env bash\nls", "bash"),
        ("deploy", "#!/bin/sh -e\nls", "bash"),
        ("deploy", "#!/usr/bin/perl -w\nprint 1;", "perl"),
        (".zshrc", "alias l=ls", "bash"),
        ("a-1.0-1.rockspec", "package = 'a'", "lua"),
        ("a.h", "@interface Cart : NSObject\n@end", "objc"),
        ("a.h", "int add(int item);", "c"),
        ("a.mm", "void f() { std::sort(a, b); }", "objc"),
        ("a.m", "- (void)add { }", "objc"),
        ("a.m", "x = linspace(0, 1);", "matlab"),
        ("a.m", ":- module cart.", "text"),
        ("a.pl", "parent(X, Y) :- father(X, Y).", "text"),
        ("a.t", "use Test::More;\nok(1);", "perl"),
        ("a.t", "Check the log:\n  $ hg log", "text"),
        ("a.dart", "void main() {}", "dart"),
    ],
)
def test_detection(file, source, language):
    assert parse(file, source).language == language


@pytest.mark.parametrize(
    ("editor_id", "file"),
    [
        ("shellscript", "cart.sh"),
        ("objective-c", "Cart.m"),
        ("ps1", "cart.ps1"),
        ("matlab", "add.m"),
    ],
)
def test_an_untitled_buffer_is_read_in_its_editors_language(editor_id, file):
    parsed = parse(file_name_for("Untitled-1", editor_id), SAMPLES[file][0])
    assert parsed.language == type_named(editor_id) == add_in(file).language


def test_a_loose_comment_loses_its_languages_marks():
    (block,) = parse("a.lua", "--- Places windows on the screen, far from each other.\n").units
    assert block.name == "Places windows on the screen, far from each other."


@pytest.mark.parametrize("value", ['"hunter2hunter2"', "hunter2hunter2"])
def test_a_shells_settings_keep_their_secrets(value):
    (unit,) = parse(".bashrc", f"export API_TOKEN={value}").units
    assert unit.name == "API_TOKEN"
    assert "hunter2" not in unit.signature + unit.code.decode()


@pytest.mark.parametrize(
    ("file", "source", "expected"),
    [
        (
            "a.rs",
            "mod ship {\n  const MAX: u8 = 1;\n  fn start() {}\n  impl Hull { fn seal() {} }\n}\nfn f() {}",
            "value ship.MAX, method ship.start, method Hull.seal, method f",
        ),
        (
            "a.cpp",
            "namespace sea::ship {\nconst int max = 1;\nvoid start() {}\nvoid Hull::seal() {}\n}",
            "value ship.max, method ship.start, method Hull.seal",
        ),
        ("a.cs", "namespace Ship {\nclass A {\nvoid F() {}\n}\n}", "type Ship.A, method A.F"),
        ("a.cs", "namespace Sea.Ship;\nclass A {\nvoid F() {}\n}", "type Ship.A, method A.F"),
        (
            "a.php",
            "<?php\nnamespace Sea\\Ship;\nfunction start() {}\nnamespace Car;\nfunction stop() {}",
            "method Ship.start, method Car.stop",
        ),
    ],
)
def test_a_namespace_is_a_container(file, source, expected):
    assert outline(file, source) == expected
