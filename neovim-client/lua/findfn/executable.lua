-- Where the server's program is, and how to get it when it is nowhere.
local M = {}

-- uv and pipx install here, and an editor started from a desktop often lacks it on its PATH.
local USUAL_PLACES = { "findfn", "~/.local/bin/findfn" }

---@return string
local function install_advice()
  local this_file = debug.getinfo(1, "S").source:sub(2)
  local checkout = vim.fn.shellescape(vim.fn.fnamemodify(this_file, ":p:h:h:h:h"))
  return table.concat({
    "the server is not installed. With Python 3.11+ and a C++ compiler, run one of:",
    "  uv tool install " .. checkout,
    "  pipx install " .. checkout,
    "If it is installed elsewhere, see :help findfn-options",
  }, "\n")
end

---@param configured? string[]
---@return string[]? command With the program's full path.
---@return string? problem
function M.find(configured)
  for _, program in ipairs(configured and { configured[1] } or USUAL_PLACES) do
    local path = vim.fn.exepath(vim.fs.normalize(program, { expand_env = false }))
    if path ~= "" then
      return { path, unpack(configured or {}, 2) }
    end
  end
  if configured then
    return nil, ("vim.g.findfn.cmd names %s, which cannot be run"):format(configured[1])
  end
  return nil, install_advice()
end

return M
