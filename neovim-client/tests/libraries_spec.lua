-- Searching a project's libraries.
local Editor = require("support.editor")
local pickers = require("support.pickers")
local project = require("support.project")
local suite = require("support.suite")
local telescope = require("support.telescope")
local test, equal, contains = suite.test, suite.equal, suite.contains

local RETRY = "retry a request with backoff"
local PAD = "pad a string on the left"
local PAD_PLACE = "pad 1.3.0-$(zap): index.js"

local folder, home = project.create({}), project.create({})
local command = { "python3", "-m", "support.library_projects", folder, home }
local made = vim.system(command, { cwd = Editor.CHECKOUT .. "/tests" }):wait()
assert(made.code == 0, made.stderr)
local urllib3 = "urllib3 " .. vim.json.decode(made.stdout).urllib3

---@param name string
---@return test.EditorOptions
local function options_for(name)
  local env = { HOME = home, JAVA_HOME = home .. "/.jdks/21", GOROOT = home .. "/goroot" }
  env.GOMODCACHE, env.FINDFN_CACHE_DIR = home .. "/go/pkg/mod", home .. "/index"
  return { root = folder .. "/" .. name, env = env }
end

local python, mixed = Editor.new(options_for("python")), Editor.new(options_for("mixed"))

---@param editor test.Editor
---@param name string
---@return string state
local function state_of(editor, name)
  return editor:await(function(expected)
    local state = ("%s, %s"):format(vim.bo.readonly, vim.bo.modifiable)
    local names = { ["true, false"] = "read-only", ["false, true"] = "writable" }
    return vim.fn.mode() == "n" and vim.fn.expand("%:t") == expected and (names[state] or state)
  end, name)
end

test("the first search of the libraries shows progress, and holds no other search up", function()
  equal(python:quickfix_of("FindFn! say hello").names[1], "greet")
  python:call(telescope.install)
  python:call(function(query)
    require("findfn").live({ default_text = query .. " in:libraries" })
    require("findfn").search("say hello", {
      on_answer = function(_, answer)
        _G.own_state = answer and answer.status.state
        require("findfn").status(function(_, status)
          _G.whole_state = status and status.state
        end)
      end,
    })
  end, RETRY)
  local screen = python:await(telescope.next_screen)
  assert(screen.title:find("^Find code in libraries %(partial: indexing.*, 2 libraries left%)$"))
  python:await(function()
    return _G.whole_state
  end)
  equal(python:eval("luaeval('{ own_state, whole_state }')"), { "ready", "indexing" })
  repeat
    screen = python:await(telescope.next_screen)
  until not screen.title:find("partial")
  equal(screen.title, "Find code in libraries")
  contains(screen.rows[1].text, urllib3 .. ": urllib3/")
end)

test("a library's hit opens read-only, and the next search stays in the project", function()
  python:reset():type((":FindFn %s in:libraries<CR>"):format(RETRY))
  local rank, row = vim.iter(python:next_list().rows):enumerate():find(function(_, text)
    return text:find("^ *Retry[ .]") ~= nil
  end)
  assert(rank <= 3, rank)
  assert(row and row:find(vim.pesc(urllib3) .. " +urllib3/util/retry%.py:%d+"), row)
  python:choose(rank)
  equal(state_of(python, "retry.py"), "read-only")
  python:command("edit!")
  equal(state_of(python, "retry.py"), "read-only")
  contains(python:quickfix_of("FindFnSimilar!").items[1].module, urllib3)

  python:quickfix_of("FindFn! say hello")
  python:command("cfirst")
  equal(state_of(python, "app.py"), "writable")
end)

test("npm, Go and the JDK's archive give hits, which the quickfix list opens read-only", function()
  for query, expected in pairs({
    [PAD] = { "padLeft", PAD_PLACE },
    ["generate a unique identifier"] = { "NewRandom", "example.com/uuid v1.6.0: uuid.go" },
    ["shuffle a list"] = {
      "Collections.shuffle",
      "jdk 21.0.2: java.base/java/util/Collections.java",
    },
  }) do
    local list = mixed:quickfix_of("FindFn! in:all " .. query)
    equal({ list.names[1], list.items[1].module }, expected)
    contains(list.title, "(skipped org.torn:torn 2.0: ")
    mixed:command("cfirst")
    equal(state_of(mixed, expected[2]:match("[^/ ]+$")), "read-only")
    equal(mixed:quickfix_of("FindFn! start the shop").names[1], "startShop")
  end
  equal(mixed:eval("luaeval('#vim.lsp.get_clients()')"), 1)
  mixed:command("FindFnStatus")
  contains(mixed:next_message(), " in 4 libraries; skipped org.torn:torn 2.0: ")
end)

test("the option scope is the default, and a word beside a selection wins over it", function()
  mixed:reset():configure({ scope = "libraries" })
  equal(mixed:quickfix_of("FindFn! " .. PAD).names[1], "padLeft")
  mixed:command(("enew | set buftype=nofile | call setline(1, '%s in:all')"):format(PAD))
  equal(mixed:quickfix_of("1FindFn! in:workspace lang:js").names, { "startShop" })
  equal(mixed:eval("getcompletion('FindFn pad in', 'cmdline')"), { "in:" })
  equal(mixed:eval("getcompletion('FindFn pad in:l', 'cmdline')"), { "in:libraries" })
end)

test("with no library the setting is named, and a file that was open stays writable", function()
  local editor = Editor.new({ files = { ["Gemfile.txt"] = "", ["notes.md"] = "# Notes\n" } })
  editor:type(":FindFn send an email in:libraries<CR>")
  contains(editor:next_message(), "no library found. Install the dependencies, or set settings.lib")

  local sibling = project.create(project.FILES)
  editor:configure({ settings = { workers = 1, libraries = { sibling } } })
  editor:command(("edit %s/shop/mail.py | edit notes.md"):format(sibling))
  local item = editor:quickfix_of("FindFn! send an email in:libraries").items[1]
  equal(item.module, vim.fs.basename(sibling) .. ": shop/mail.py")
  editor:command("cfirst")
  equal(state_of(editor, "mail.py"), "writable")
end)

for name, picker in vim.spairs(pickers.ALL) do
  local picker_test, folders = suite.with_plugins(unpack(picker.plugins))
  local editor = pickers.editor(folders, picker.init, options_for("mixed"))
  local row = "padLeft  method  " .. vim.pesc(PAD_PLACE)

  picker_test(name .. " has a key for the scope, and opens a library read-only", function()
    editor:type(":FindFnLive " .. PAD .. "<CR>")
    editor:await_screen("startShop  method", "partial")
    editor:type("<C-L>")
    editor:await_screen(row, "startShop  method")
    editor:await_screen("Find code in libraries", "partial")
    editor:await_screen("%*%* Pad a string")
    editor:type("<CR>")
    equal(state_of(editor, "index.js"), "read-only")
  end)

  picker_test(name .. "'s key replaces a typed scope, and its list names libraries", function()
    editor:reset():type(":FindFnLive " .. PAD .. " in:libraries<CR>")
    editor:await_screen(row)
    editor:type("<C-L>")
    editor:await_screen("in project and libraries", "in:libraries")
    editor:await_screen("startShop  method")
    editor:type(picker.to_quickfix)
    editor:await_screen(vim.pesc(PAD_PLACE) .. "|2")
    editor:command("cfirst")
    equal(state_of(editor, "index.js"), "read-only")
  end)
end
