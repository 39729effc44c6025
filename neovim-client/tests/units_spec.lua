-- Hits of every kind, in every kind of buffer.
local Editor = require("support.editor")
local suite = require("support.suite")
local telescope = require("support.telescope")
local test, equal, contains = suite.test, suite.equal, suite.contains

local defines = {}
for number = 1, 40 do
  defines[number] = ("#define REG_BANK_%d %d\n"):format(number, number)
end
defines[31] = "#define REG_WATCHDOG_TIMEOUT 31\n"

local editor = Editor.new({
  files = {
    ["pyproject.toml"] = "",
    ["basket.py"] = 'class Basket:\n    """A shopping basket."""\n',
    ["notes.md"] = "# Releasing\n\nTag the commit and upload the wheel.\n",
    ["registers.h"] = table.concat(defines),
    ["study.ipynb"] = [[
{
 "cells": [
  { "cell_type": "code", "metadata": {}, "outputs": [], "source": ["seed = 1"] },
  {
   "cell_type": "code",
   "metadata": {},
   "outputs": [],
   "source": [
    "def plot_histogram(ages):\n",
    "    hist(ages)"
   ]
  }
 ],
 "metadata": { "language_info": { "name": "python" } },
 "nbformat": 4,
 "nbformat_minor": 4
}
]],
  },
})

test("each list shows the kind, and kind: and the option keep only that kind", function()
  editor:type(":FindFn upload the wheel kind:type<CR>")
  equal(editor:next_list().rows, { "Basket  type  basket.py:1  A shopping basket." })
  editor:choose("")
  contains(editor:quickfix_of("FindFn! upload the wheel").items[1].text, "Releasing  block  ")
  local by_option = "lua require('findfn').search('wheel', { kind = 'type', quickfix = true })"
  equal(editor:quickfix_of(by_option).names, { "Basket" })

  editor:call(telescope.install)
  editor:call(function()
    require("findfn").live({ kind = "type", default_text = "upload the wheel" })
  end)
  local rows = editor:await(telescope.next_screen).rows
  equal({ #rows, rows[1].text }, { 1, "Basket  type  basket.py:1  A shopping basket." })
end)

test("a run of values opens at the line that matches", function()
  equal(editor:reset():quickfix_of("FindFn! watchdog timeout").items[1].lnum, 31)
  editor:type(":FindFn watchdog timeout<CR>")
  contains(editor:next_list().rows[1], "registers.h:31")
  editor:choose(1)
  equal(editor:cursor(), { "registers.h", 31, 1 })
end)

test("a notebook's hit names its cell, and opens at its line of the file", function()
  local item = editor:reset():quickfix_of("FindFn! plot a histogram").items[1]
  contains(item.text, "plot_histogram  method in cell 2  ")
  editor:command("cfirst")
  equal(editor:cursor(), { "study.ipynb", 9, #'    "def ' + 1 })
end)

test("an unsaved text file gives its present lines", function()
  editor:reset():command("edit notes.md | call append(0, ['# Watering', '', 'At dusk.', ''])")
  equal(editor:quickfix_of("FindFn! upload the wheel").items[1].lnum, 7)
end)

test("an unnamed buffer is searched by its filetype, and its hits lead back to it", function()
  editor:reset():command("call setline(1, ['', 'def roll_dice(sides):', '    return sides'])")
  local unnamed = editor:eval("bufnr()")
  contains(editor:quickfix_of("FindFn! roll dice").items[1].text, "  block  ")
  editor:command("set filetype=python | 3")
  local similar = "lua require('findfn').similar({ kind = 'method', quickfix = true })"
  equal(editor:quickfix_of(similar).names, { "plot_histogram" })

  editor:command("edit notes.md")
  editor:type(":FindFn roll dice<CR>")
  local row = vim.split(editor:next_list().rows[1], "  +")
  editor:choose(1)
  equal({ unpack(row, 1, 3) }, { "roll_dice", "method", "[No Name]:2" })
  equal(editor:eval("[bufnr(), line('.'), col('.')]"), { unnamed, 2, 5 })
  editor:command("pop")
  equal(editor:cursor()[1], "notes.md")
  equal(editor:quickfix_of("FindFn! roll dice").items[1].bufnr, unnamed)

  editor:command(unnamed .. "buffer | set buftype=nofile | buffer notes.md")
  equal(editor:quickfix_of("FindFn! roll dice kind:method").names, { "plot_histogram" })
end)

test("an empty index says why, in a search, the live picker and the health check", function()
  editor:reset():configure({ settings = { workers = 1, exclude = { "*" } } })
  editor:type(":FindFn anything<CR>")
  local why = editor:next_message():gsub("^findfn: ", "")
  contains(why, "exclude")
  editor:call(telescope.install)
  editor:type(":FindFnLive anything<CR>")
  contains(editor:await(telescope.next_screen).title, why)
  contains(editor:health():match("WARNING ready[^\n]*"), why)
end)
