-- Which folder a buffer's searches cover.
local M = {}

local REPOSITORY_MARKERS = { ".git", ".hg", ".jj", ".svn" }
local BUILD_MARKERS = {
  "Cargo.toml",
  "CMakeLists.txt",
  "Gemfile",
  "composer.json",
  "go.mod",
  "package.json",
  "pom.xml",
  "pyproject.toml",
  "settings.gradle",
  "settings.gradle.kts",
  "setup.py",
}

---@param folder string
---@param path string
---@return boolean
function M.contains(folder, path)
  return vim.fs.relpath(folder, path) ~= nil
end

--- A home folder is no project, even when it is a repository of dotfiles.
---@param folder string
---@return boolean
local function is_too_wide(folder)
  local home = vim.uv.os_homedir() or folder
  return vim.fs.dirname(folder) == folder
    or M.contains(vim.uv.fs_realpath(folder) or folder, vim.uv.fs_realpath(home) or home)
end

---@param start string
---@param markers string[]
---@return string?
local function marked_folder(start, markers)
  local marker = vim.fs.find(markers, { path = start, upward = true })[1]
  local folder = marker and vim.fs.dirname(marker)
  return folder and not is_too_wide(folder) and folder or nil
end

--- Nil for a buffer with no name, a special one, or one that a plugin names by URL.
---@param buffer integer
---@return string?
function M.path_of(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  if name ~= "" and vim.bo[buffer].buftype == "" and not name:find("^%a[%w+.-]*://") then
    return vim.fs.normalize(name, { expand_env = false })
  end
end

--- The buffer that the user is working on, even from the quickfix window or a file tree.
---@return integer
function M.working_buffer()
  local previous_window = vim.fn.winnr("#")
  if vim.bo.buftype ~= "" and previous_window > 0 then
    return vim.fn.winbufnr(previous_window)
  end
  return vim.api.nvim_get_current_buf()
end

---@param buffer integer
---@param open_roots string[] These win, so a jump into a nested package keeps the scope.
---@return string? root Nil when only the open files should be searched.
function M.find(buffer, open_roots)
  local path = M.path_of(buffer) or vim.fs.normalize(vim.fn.getcwd(), { expand_env = false })
  local is_folder = vim.fn.isdirectory(path) == 1
  local start = is_folder and path or vim.fs.dirname(path)

  local innermost ---@type string?
  for _, root in ipairs(open_roots) do
    if M.contains(root, start) and #root > #(innermost or "") then
      innermost = root
    end
  end
  return innermost
    or marked_folder(start, REPOSITORY_MARKERS)
    or marked_folder(start, BUILD_MARKERS)
    or (is_folder and not is_too_wide(start) and start or nil)
end

return M
