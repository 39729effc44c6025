-- Where the server's program is, and how to get it when it is nowhere.
local M = {}

local IS_WINDOWS = vim.fn.has("win32") == 1
local THIS_FILE = assert(vim.uv.fs_realpath(debug.getinfo(1, "S").source:sub(2)))
local CHECKOUT = vim.fn.fnamemodify(THIS_FILE, ":h:h:h:h")

-- On Windows, `exepath` also tries `.exe`, `.cmd` and the rest of $PATHEXT.
local USUAL_PLACES = {
  -- First, as it has the plugin's own version.
  CHECKOUT .. (IS_WINDOWS and "/.venv/Scripts/findfn.exe" or "/.venv/bin/findfn"),
  "findfn",
  -- uv and pipx install here, and an editor started from a desktop often lacks it on its PATH.
  "~/.local/bin/findfn",
}

--- The command that installs or updates the plugin's own server.
---@return string[]
function M.installer()
  if IS_WINDOWS then
    return { vim.fn.executable("py") == 1 and "py" or "python", CHECKOUT .. "\\scripts\\install" }
  end
  return { CHECKOUT .. "/scripts/install" }
end

---@return string
function M.install_advice()
  local words = M.installer()
  words[#words] = vim.fn.shellescape(words[#words])
  return table.concat({
    "Run this in a shell. It needs Python, but no compiler:",
    "  " .. table.concat(words, " "),
    "To use a release archive or another findfn, see :help findfn-install",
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
    return nil, ("the option cmd names %s, which cannot be run"):format(configured[1])
  end
  return nil, "the server is not installed. " .. M.install_advice()
end

return M
