-- `setup()`, by hand and through lazy.nvim.
local Editor = require("support.editor")
local project = require("support.project")
local suite = require("support.suite")
local test, equal, contains = suite.test, suite.equal, suite.contains

local SEARCH = "FindFn! hash a password with a salt"

test("setup() works in init.lua, and wins over vim.g.findfn option by option", function()
  local editor = Editor.new({
    without_plugin = true,
    init = ([[
      vim.opt.runtimepath:append(%q)
      require("findfn").setup({ limit = 2, settings = { maxFileSize = 100000 } })
    ]]):format(Editor.CHECKOUT),
  })
  equal(editor:eval("[count(&rtp, 'neovim-client'), luaeval('vim.lsp.get_clients()')]"), { 1, {} })
  editor:configure({ limit = 3, settings = { workers = 1, exclude = { "accounts.py" } } })
  local names = editor:quickfix_of(SEARCH).names
  equal({ #names, vim.list_contains(names, "hash_password") }, { 2, false })

  editor:command("lua require('findfn').setup({ 'x', limit = 0 })")
  equal(editor:next_message(), "findfn: setup(): 1 is not an option")
  contains(editor:next_message(), "setup(): limit must be a whole number")
  editor:command("lua require('findfn').setup()")
  equal(#editor:quickfix_of(SEARCH).names, 3)
end)

local test_lazy, folders = suite.with_plugins("lazy.nvim")

---@param spec table
---@param env? table<string, string>
---@return test.Editor
local function lazy_editor(spec, env)
  local init = [[
    vim.opt.runtimepath:prepend(%q)
    require("lazy").setup({ spec = { %s }, change_detection = { enabled = false } })
  ]]
  init = init:format(folders[1], vim.inspect(spec))
  return Editor.new({ init = init, env = env, without_plugin = true })
end

test_lazy("lazy.nvim passes opts to setup(), whatever the folder is called", function()
  local editor = lazy_editor({ dir = Editor.clone("code-search"), opts = { limit = 1 } })
  equal(editor:quickfix_of(SEARCH).names, { "hash_password" })
  equal(editor:eval("v:errmsg"), "")
end)

test_lazy("lazy.nvim can load the plugin on a command with a selection, or on require", function()
  local editor = lazy_editor({ dir = Editor.clone(), cmd = "FindFn", opts = {} })
  editor:command("call setline(1, 'now send an email') | normal! wv$\27")
  equal(editor:quickfix_of("'<,'>FindFn!").title, "findfn: send an email")

  editor = lazy_editor({ dir = Editor.clone(), lazy = true, opts = { limit = 1 } })
  local by_lua = "lua require('findfn').search('send an email', { quickfix = true })"
  equal(editor:quickfix_of(by_lua).names, { "Mailer.send_email" })
end)

test_lazy("lazy.nvim's build runs scripts/install, unless findfn is there already", function()
  local clone = Editor.clone()
  ---@param path string
  ---@return string log
  local function build(path)
    return lazy_editor({ dir = clone }, { PATH = path }):call(function()
      require("lazy").build({ plugins = { "findfn" }, wait = true, show = false })
      return require("lazy.core.config").plugins.findfn._.tasks[1]:output()
    end)
  end
  project.script(clone .. "/scripts/install", "echo the disk is full >&2; exit 1")
  contains(build(vim.env.PATH), "Using " .. vim.fn.exepath("findfn"))
  contains(build("/usr/bin:/bin"), "the disk is full")
  project.script(clone .. "/scripts/install", 'mkdir "${0%/*}/../.venv"')
  equal(build("/usr/bin:/bin"):find("failed"), nil)
  equal(vim.fn.isdirectory(clone .. "/.venv"), 1)
end)
