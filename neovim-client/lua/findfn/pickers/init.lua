-- Which plugin searches as you type.
local config = require("findfn.config")
local message = require("findfn.message")

local M = {}

--- The one that is asked for or configured, or else the first that is installed.
---@param wanted? string
---@return string? name
---@return string? problem
function M.choose(wanted)
  wanted = wanted or config.get().picker
  if wanted and not vim.list_contains(config.PICKERS, wanted) then
    return nil, ("picker must be one of %s"):format(table.concat(config.PICKERS, ", "))
  end
  for _, name in ipairs(wanted and { wanted } or config.PICKERS) do
    if pcall(require, name) then
      return name
    end
  end
  local needed = wanted and wanted .. ", which is not installed" or "Telescope, fzf-lua or snacks"
  return nil, ("searching as you type needs %s. :FindFn works without a picker"):format(needed)
end

---@param options table
function M.open(options)
  local name, problem = M.choose(options.picker)
  if not name then
    return message.problem(assert(problem))
  end
  require("findfn.pickers." .. name).open(options)
end

return M
