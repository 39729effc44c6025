-- Rows and statuses as text.
local suite = require("support.suite")
local test, equal = suite.test, suite.equal

local format = require("findfn.format")

test("rows are one line each, fit the width, and keep the method's and file's names", function()
  local hit = {
    uri = "file:///p/" .. ("deep/"):rep(20) .. "a.py",
    selectionRange = { start = { line = 6, character = 0 } },
    title = ("Long"):rep(20) .. ".run",
    kind = "method",
    summary = "",
    signature = "def run(\n\t" .. ("宽"):rep(80) .. ")",
  }
  ---@diagnostic disable-next-line: missing-fields
  local row = format.rows({ hits = { hit }, root = "/p" }, 80)[1]
  assert(vim.fn.strdisplaywidth(row) <= 80, row)
  assert(row:find("^….*Long%.run  method  ….*/a%.py:7  def run%( 宽.*…$"), row)
end)

test("a status gives progress, counts and the reasons for skipping", function()
  local status = {
    state = "indexing",
    files = 1,
    filesPending = 3,
    units = 123456,
    methods = 1,
    skipped = { binary = 2 },
  }
  equal(
    format.status(status, "/p"),
    "indexing, 25%, 123,456 units (1 method) in 1 file (/p); 2 skipped: binary"
  )
end)
