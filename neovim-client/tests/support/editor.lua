-- A second Neovim with the plugin installed as a package, driven by keys.
local project = require("support.project")

local TIMEOUT_MILLISECONDS = 60000

---@class test.Editor
---@field root string The folder that it starts in.
---@field home string
---@field private channel? integer
---@field private terminal? integer The buffer that is its screen.
---@field private options test.EditorOptions
local Editor = {}
Editor.__index = Editor

Editor.CHECKOUT = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h")

local running = {} ---@type integer[]

---@class test.EditorOptions
---@field files? table<string, string>
---@field root? string A folder to start in, in place of new files.
---@field init? string The text of init.lua.
---@field env? table<string, string>
---@field without_plugin? boolean
---@field checkout? string Where the plugin is, if not in this checkout.
---@field has_screen? boolean Run it in a terminal, and leave `vim.ui.select` to its plugins.

--- It starts on first use.
---@param options? test.EditorOptions
---@return test.Editor
function Editor.new(options)
  options = options or {}
  local root = options.root or project.create(options.files or project.FILES)
  return setmetatable({ root = root, home = project.create({}), options = options }, Editor)
end

--- A copy of the plugin without a `.venv`.
---@param name? string
---@return string folder
function Editor.clone(name)
  local folder = project.create({}) .. "/" .. (name or "findfn")
  vim.fn.mkdir(folder, "p")
  local copy = { "cp", "-R", "build.lua", "lua", "neovim-client", "plugin", folder }
  assert(vim.system(copy, { cwd = Editor.CHECKOUT }):wait().code == 0)
  return folder
end

--- Runs in the editor. Notes what the user is shown, and lets the real list take the keys.
---@param has_screen? boolean
local function observe(has_screen)
  _G.shown = { messages = {}, lists = {} }
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.notify = function(text)
    table.insert(_G.shown.messages, text)
  end
  vim.o.swapfile = false
  -- Python's filetype plugin would look for a provider, which takes seconds.
  vim.g.loaded_python3_provider = 0
  -- However busy the machine is, searches see a whole index.
  vim.g.findfn = { wait = 60000, settings = { workers = 1 } }
  if has_screen then
    return
  end
  local select = vim.ui.select
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.select = function(items, options, on_choice)
    local rows = vim.tbl_map(options.format_item, items)
    table.insert(_G.shown.lists, { prompt = options.prompt, rows = rows })
    select(items, options, on_choice)
  end
  vim.o.columns = 160
end

---@private
---@param job table The options of `jobstart`.
function Editor:start_in_terminal(job)
  local socket = vim.fn.tempname()
  vim.o.columns, vim.o.lines = 200, 42
  self.terminal = vim.api.nvim_create_buf(false, true)
  local window = { relative = "editor", row = 0, col = 0, width = 200, height = 36 }
  vim.api.nvim_open_win(self.terminal, true, window)
  local command = { vim.v.progpath, "--listen", socket, "-i", "NONE" }
  table.insert(running, vim.fn.jobstart(command, vim.tbl_extend("error", job, { term = true })))
  -- The first screen is drawn once init.lua and the plugins have run.
  self:await_screen("%[No Name%]")
  self.channel = vim.fn.sockconnect("pipe", socket, { rpc = true })
end

---@private
function Editor:start()
  local config = self.home .. "/.config/nvim"
  project.write(config .. "/init.lua", self.options.init or "")
  if not self.options.without_plugin then
    vim.fn.mkdir(config .. "/pack/tests/start", "p")
    assert(
      vim.uv.fs_symlink(
        self.options.checkout or Editor.CHECKOUT,
        config .. "/pack/tests/start/findfn"
      )
    )
  end
  local env = vim.tbl_extend("force", {
    HOME = self.home,
    -- Neovim has the shell expand a path with a quote in it, and `sh` knows no `**`.
    SHELL = vim.fn.exepath("bash"),
    XDG_CONFIG_HOME = self.home .. "/.config",
    XDG_DATA_HOME = self.home .. "/data",
    XDG_STATE_HOME = self.home .. "/state",
    XDG_CACHE_HOME = self.home .. "/cache",
    FINDFN_CACHE_DIR = self.home .. "/index",
  }, self.options.env or {})
  if self.options.has_screen then
    self:start_in_terminal({ cwd = self.root, env = env })
  else
    local command = { vim.v.progpath, "--embed", "--headless", "-i", "NONE" }
    self.channel = vim.fn.jobstart(command, { rpc = true, cwd = self.root, env = env })
    table.insert(running, self.channel)
  end
  self:call(observe, self.options.has_screen or false)
end

---@private
function Editor:request(...)
  if not self.channel then
    self:start()
  end
  -- A request would wait for ever behind "Press ENTER".
  local state = self.terminal and vim.rpcrequest(self.channel, "nvim_get_mode") --[[@as table?]]
  if state and state.mode == "r" then
    vim.rpcrequest(self.channel, "nvim_input", "<CR>")
    error(vim.rpcrequest(self.channel, "nvim_eval", "execute('messages')"))
  end
  return vim.rpcrequest(self.channel, ...)
end

--- Call a function in the editor. It cannot use the locals around it.
---@param body function
---@return any
function Editor:call(body, ...)
  local code = "return assert(loadstring((...)))(select(2, ...))"
  local result = self:request("nvim_exec_lua", code, { string.dump(body), ... })
  if result ~= vim.NIL then
    return result
  end
end

---@param keys string
function Editor:type(keys)
  self:request("nvim_input", keys)
end

---@param command string
function Editor:command(command)
  self:request("nvim_command", command)
end

---@param expression string Vimscript.
---@return any
function Editor:eval(expression)
  return self:request("nvim_eval", expression)
end

--- Wait until a function in the editor returns something, and return that.
---@param probe function
---@return any
function Editor:await(probe, ...)
  local arguments, result = { ... }, nil
  vim.wait(TIMEOUT_MILLISECONDS, function()
    result = self:call(probe, unpack(arguments))
    return result and true or false
  end, 20)
  if not result then
    local screen = self.terminal and self:await_screen("") or ""
    error(
      ("timed out; shown: %s\n%s"):format(vim.inspect(self:eval("luaeval('shown')")), screen),
      2
    )
  end
  return result
end

---@return string
function Editor:screen()
  return table.concat(vim.api.nvim_buf_get_lines(self.terminal, 0, -1, true), "\n")
end

--- It grows whenever the screen is drawn.
---@return integer
function Editor:frame()
  return vim.api.nvim_buf_get_changedtick(self.terminal)
end

--- Wait until the screen matches a pattern, and lacks another.
---@param pattern string
---@param absent? string
---@return string screen
function Editor:await_screen(pattern, absent)
  local screen = ""
  local is_shown = vim.wait(TIMEOUT_MILLISECONDS, function()
    screen = self:screen()
    return screen:find(pattern) ~= nil and not (absent and screen:find(absent))
  end, 50)
  return is_shown and screen or error(("timed out waiting for %s:\n%s"):format(pattern, screen), 2)
end

---@return string
function Editor:next_message()
  return self:await(function()
    return table.remove(_G.shown.messages, 1)
  end)
end

---@return { prompt: string, rows: string[] }
function Editor:next_list()
  local list = self:await(function()
    return table.remove(_G.shown.lists, 1) or table.remove(_G.shown.messages, 1)
  end)
  assert(type(list) == "table", list)
  return list
end

--- Type a row's number into the open list, or "" to cancel.
---@param row integer|string
function Editor:choose(row)
  self:type(row .. "<CR>")
  self:await(function()
    return vim.fn.mode() == "n"
  end)
end

--- Type a command, and return the quickfix list that it makes.
---@param command string
---@return { title: string, names: string[], items: table[] }
function Editor:quickfix_of(command)
  local previous = self:eval("getqflist({'id': 0}).id")
  self:type(":" .. command:gsub("<", "<lt>") .. "<CR>")
  local list = self:await(function(id)
    local newest = vim.fn.getqflist({ id = 0, title = 0, items = 0 })
    return newest.id ~= id and newest or table.remove(_G.shown.messages, 1)
  end, previous)
  assert(type(list) == "table", list)
  self:command("cclose")
  list.names = vim.tbl_map(function(item)
    return item.text:match("%S+")
  end, list.items)
  return list
end

---@return string report Of `:checkhealth findfn`.
function Editor:health()
  self:command("checkhealth findfn")
  return self:await(function()
    local text = table.concat(vim.fn.getline(1, "$") --[[@as string[] ]], "\n")
    return text:find("log: ") and text
  end)
end

---@return [string, integer, integer] cursor The file's name, the line and the byte column.
function Editor:cursor()
  return self:eval("[expand('%:t'), line('.'), col('.')]")
end

--- Change some options and keep the rest.
---@param options table
function Editor:configure(options)
  self:call(function(changes)
    vim.g.findfn = vim.tbl_extend("force", vim.g.findfn, changes)
  end, options)
end

--- Back to one empty buffer in the first folder, with the servers left running.
---@return test.Editor
function Editor:reset()
  self:type("<Esc><Esc>")
  self:call(function(root)
    vim.cmd("silent! %bwipeout!")
    vim.fn.chdir(root)
    _G.shown.messages, _G.shown.lists = {}, {}
    vim.g.findfn = { wait = 60000, settings = { workers = 1 } }
  end, self.root)
  return self
end

function Editor.quit_all()
  for _, channel in ipairs(running) do
    vim.fn.jobstop(channel)
  end
  vim.fn.jobwait(running, TIMEOUT_MILLISECONDS)
  running = {}
end

return Editor
