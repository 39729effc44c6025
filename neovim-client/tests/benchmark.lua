-- Times the last key press to the list on the screen, for `:FindFn` and each live picker that
-- $FINDFN_NVIM_PLUGINS holds. The cache must have been filled by the `findfn` on PATH.
-- Usage: nvim --clean -l neovim-client/tests/benchmark.lua PROJECT CACHE [QUERIES]
local folder = vim.fs.dirname(vim.fs.abspath(arg[0]))
package.path = ("%s/?.lua;%s"):format(folder, package.path)

local Editor = require("support.editor")
local pickers = require("support.pickers")
local suite = require("support.suite")

local KEY_MILLISECONDS = 100
local TYPED_KEYS = 4
-- A list that has stood for this long is the answer.
local SETTLED_MILLISECONDS = 700

assert(arg[2], "usage: benchmark.lua PROJECT CACHE [QUERIES]")
local options = {
  root = assert(vim.uv.fs_realpath(arg[1])),
  env = { FINDFN_CACHE_DIR = assert(vim.uv.fs_realpath(arg[2])) },
}
local queries = vim.fn.readfile(arg[3] or Editor.CHECKOUT .. "/benchmarks/key_presses.txt")

local function now()
  return vim.uv.hrtime() / 1e6
end

--- Starts the server, and waits for the index and the models.
---@param editor test.Editor
local function warm_up(editor)
  editor:call(function()
    local function on_answer(problem)
      _G.warmed = problem or "ready"
    end
    require("findfn").search("warm up", { wait = math.huge, on_answer = on_answer })
  end)
  repeat
    vim.wait(200)
  until editor:eval("luaeval('_G.warmed')") ~= vim.NIL
  suite.equal(editor:eval("luaeval('_G.warmed')"), "ready")
end

--- The titles and kinds on the screen, without the prompt and the preview.
---@param editor test.Editor
---@return string
local function rows_of(editor)
  local rows = {}
  for title, kind in editor:screen():gmatch("%f[%S](%S+)  +(%l+)  ") do
    local is_row = vim.list_contains({ "method", "type", "value", "block" }, kind)
    rows[#rows + 1] = is_row and title .. kind or nil
  end
  return table.concat(rows, "\n")
end

--- Presses keys, and watches the list until it has settled.
---@param editor test.Editor
---@param keys string
---@return string rows
---@return number milliseconds Until its last change.
local function watch(editor, keys)
  local rows, pressed = rows_of(editor), now()
  local changed, frame = pressed, editor:frame()
  editor:type(keys)
  vim.wait(60000, function()
    local seen = now()
    local newer = editor:frame() == frame and rows or rows_of(editor)
    frame = editor:frame()
    if newer ~= rows then
      rows, changed = newer, seen
    end
    return rows ~= "" and now() - changed > SETTLED_MILLISECONDS
  end, 1)
  return rows, changed - pressed
end

---@param editor test.Editor
---@param query string
---@return number
local function time_command(editor, query)
  editor:type(":FindFn " .. query)
  editor:await_screen(vim.pesc(query), "Type number")
  local _, milliseconds = watch(editor, "<CR>")
  editor:type("<Esc><C-L>")
  editor:await_screen("", "Type number")
  return milliseconds
end

---@param editor test.Editor
---@param query string
---@return number? milliseconds Nil if the last key makes no difference to the list.
local function time_picker(editor, query)
  editor:type(query:sub(1, -TYPED_KEYS - 1))
  for key in query:sub(-TYPED_KEYS, -2):gmatch(".") do
    vim.wait(KEY_MILLISECONDS)
    editor:type(key)
  end
  vim.wait(KEY_MILLISECONDS)
  local rows, milliseconds = watch(editor, query:sub(-1))
  local before = watch(editor, "<BS>")
  editor:type(("<BS>"):rep(#query - 1))
  vim.wait(3 * KEY_MILLISECONDS)
  return rows ~= before and milliseconds or nil
end

---@param editor test.Editor
---@param time fun(editor: test.Editor, query: string): number?
---@return table
local function measure(editor, time)
  local times = {}
  for _, query in ipairs(queries) do
    times[#times + 1] = time(editor, query)
  end
  Editor.quit_all()
  table.sort(times)
  local function percentile(share)
    return math.floor(assert(times[math.ceil(share * #times)], "no list changed") + 0.5)
  end
  return { median_ms = percentile(0.5), p95_ms = percentile(0.95), samples = #times }
end

local plain = pickers.editor({}, "", options)
warm_up(plain)
local results = { FindFn = measure(plain, time_command) }
for name, picker in vim.spairs(pickers.ALL) do
  local _, folders, is_there = suite.with_plugins(unpack(picker.plugins))
  if is_there then
    local editor = pickers.editor(folders, picker.init, options)
    warm_up(editor)
    editor:type(":FindFnLive<CR>")
    editor:await_screen("Find code")
    results[name] = measure(editor, time_picker)
  end
end
io.write(vim.json.encode(results), "\n")
