-- Whether a search covers the workspace, its libraries or both.
local M = {}

---@alias findfn.Scope "workspace"|"libraries"|"all"

-- In the order of a picker's key.
M.NAMES = { "workspace", "libraries", "all" }

local WORDS = { workspace = "workspace", all = "all" }
WORDS.libraries, WORDS.library, WORDS.libs = "libraries", "libraries", "libraries"

--- Takes the `in:` words out of a query.
---@param query string
---@return string rest
---@return findfn.Scope? scope Different ones add up to "all".
function M.split(query)
  local scope
  local rest = (" " .. query):gsub("%s[iI][nN]:(%S+)", function(value)
    local named = WORDS[value:lower()]
    if named then
      scope = (scope or named) == named and named or "all"
      return ""
    end
  end)
  return rest:gsub("^%s", ""), scope
end

--- As the server reads a request: a typed word wins, and pasted text has none.
---@param params table
---@return findfn.Scope
function M.of(params)
  local query = params.query or ""
  local is_pasted = params.verbatim or vim.trim(query):find("[\r\n]")
  return not is_pasted and select(2, M.split(query)) or params.scope or "workspace"
end

---@param scope findfn.Scope
---@return findfn.Scope
function M.after(scope)
  return M.NAMES[(vim.fn.index(M.NAMES, scope) + 1) % #M.NAMES + 1]
end

--- The libraries' indexing is nothing to a search of the workspace.
---@param status findfn.Status
---@param scope findfn.Scope
---@return findfn.Status
function M.status(status, scope)
  if scope ~= "workspace" or not status.workspaceState then
    return status
  end
  local own = vim.tbl_extend("force", status, { state = status.workspaceState })
  own.libraries, own.workspaceState = nil, nil
  return own
end

return M
