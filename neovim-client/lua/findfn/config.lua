-- The options of `setup()` and `vim.g.findfn`. They are read at each use, so a change needs no restart.
local scope = require("findfn.scope")

local M = {}

-- Their modules' names, in order of preference.
M.PICKERS = { "telescope", "fzf-lua", "snacks" }

---@class findfn.Config
---@field cmd? string[] The server's program and arguments, without `serve`.
---@field limit integer
---@field wait number Milliseconds for which indexing may hold a search back.
---@field scope findfn.Scope
---@field scope_key string Changes the scope in a live picker.
---@field picker? string One of `PICKERS`.
---@field root? fun(buffer: integer): string?
---@field settings table<string, any> Checked by the server.

---@type findfn.Config
local DEFAULTS =
  { limit = 20, wait = 5000, scope = "workspace", scope_key = "<C-l>", settings = {} }

---@param value any
---@return boolean
local function is_command(value)
  return vim.islist(value)
    and #value > 0
    and vim.iter(value):all(function(word)
      return type(word) == "string"
    end)
end

---@param choices string[]
local function one_of(choices)
  return {
    expected = "one of " .. table.concat(choices, ", "),
    accepts = function(value)
      return vim.list_contains(choices, value)
    end,
  }
end

---@type table<string, { expected: string, accepts: fun(value: any): boolean }>
local OPTIONS = {
  cmd = { expected = "a list of strings", accepts = is_command },
  limit = {
    expected = "a whole number from 1 to 200",
    accepts = function(value)
      return type(value) == "number" and value % 1 == 0 and value >= 1 and value <= 200
    end,
  },
  wait = {
    expected = "a number of milliseconds",
    accepts = function(value)
      return type(value) == "number" and value >= 0
    end,
  },
  scope = one_of(scope.NAMES),
  scope_key = {
    expected = 'a key, such as "<C-l>"',
    accepts = function(value)
      return type(value) == "string" and value:find("^<[^<>]+>$") ~= nil
    end,
  },
  picker = one_of(M.PICKERS),
  root = { expected = "a function", accepts = vim.is_callable },
  settings = {
    expected = "a table of named settings",
    accepts = function(value)
      return type(value) == "table" and value[1] == nil
    end,
  },
}

local from_setup ---@type any

---@param options any
function M.set(options)
  from_setup = vim.deepcopy(options)
end

---@param given any
---@param origin string Starts each problem.
---@param problems string[]
---@return table options The valid ones.
local function checked(given, origin, problems)
  if type(given) ~= "table" then
    table.insert(problems, origin .. ": the options must be a table")
    return {}
  end
  local valid = {}
  for name, value in pairs(given) do
    local option, label = OPTIONS[name], ("%s: %s"):format(origin, name)
    if not option then
      table.insert(problems, label .. " is not an option")
    elseif not option.accepts(value) then
      local shown = vim.inspect(value, { newline = " ", indent = "" })
      table.insert(problems, ("%s must be %s, not %s"):format(label, option.expected, shown))
    else
      valid[name] = value
    end
  end
  return valid
end

--- `setup()` wins over `vim.g.findfn`. A wrong option is left out, and the others still apply.
---@return findfn.Config config
---@return string[] problems
function M.get()
  local problems = {}
  local global = checked(vim.g.findfn or {}, "vim.g.findfn", problems)
  local set_up = checked(from_setup or {}, "setup()", problems)
  local config = vim.tbl_extend("force", DEFAULTS, global, set_up)
  config.settings = vim.tbl_extend("force", global.settings or {}, set_up.settings or {})
  table.sort(problems)
  return config, problems
end

--- As `get`, and says once what is wrong.
---@return findfn.Config
function M.report()
  local config, problems = M.get()
  for _, problem in ipairs(problems) do
    vim.notify_once("findfn: " .. problem, vim.log.levels.WARN)
  end
  return config
end

return M
