-- The options in `vim.g.findfn`. They are read at each use, so a change needs no restart.
local M = {}

---@class findfn.Config
---@field cmd? string[] The server's program and arguments, without `serve`.
---@field limit integer
---@field wait number Milliseconds for which indexing may hold a search back.
---@field root? fun(buffer: integer): string?
---@field settings table<string, any> Checked by the server.

---@type findfn.Config
local DEFAULTS = { limit = 20, wait = 5000, settings = {} }

---@param value any
---@return boolean
local function is_command(value)
  return vim.islist(value)
    and #value > 0
    and vim.iter(value):all(function(word)
      return type(word) == "string"
    end)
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
  root = { expected = "a function", accepts = vim.is_callable },
  settings = {
    expected = "a table of named settings",
    accepts = function(value)
      return type(value) == "table" and value[1] == nil
    end,
  },
}

--- A wrong option takes its default. The others still apply.
---@return findfn.Config config
---@return string[] problems
function M.get()
  local config, problems = vim.deepcopy(DEFAULTS), {}
  local given = vim.g.findfn or {}
  if type(given) ~= "table" then
    return config, { "vim.g.findfn must be a table" }
  end
  for name, value in vim.spairs(given) do
    local option, label = OPTIONS[name], "vim.g.findfn." .. name
    if not option then
      table.insert(problems, label .. " is not an option")
    elseif not option.accepts(value) then
      local shown = vim.inspect(value, { newline = " ", indent = "" })
      table.insert(problems, ("%s must be %s, not %s"):format(label, option.expected, shown))
    else
      config[name] = value --[[@as any]]
    end
  end
  return config, problems
end

return M
