-- The running servers: one for each project, started on first use.
local Server = require("findfn.server")
local config = require("findfn.config")
local executable = require("findfn.executable")
local libraries = require("findfn.libraries")
local root = require("findfn.root")

local M = {}

local servers = {} ---@type findfn.Server[]

---@return findfn.Server[]
function M.running()
  servers = vim.tbl_filter(Server.is_running, servers)
  return servers
end

-- The buffer may be gone by the next search, which could come before the file watcher's news.
vim.api.nvim_create_autocmd("BufWritePost", {
  group = vim.api.nvim_create_augroup("findfn", {}),
  desc = "Tell findfn about the saved file",
  callback = function()
    for _, server in ipairs(M.running()) do
      server:sync_documents()
    end
  end,
})

--- The project that a search from here would cover.
---@return string?
function M.current_root()
  local buffer, choose = root.working_buffer(), config.get().root
  local mark = libraries.mark_of(buffer)
  if mark then
    return mark.root
  end
  local chosen = choose and choose(buffer)
  if chosen then
    return vim.fs.normalize(vim.fs.abspath(chosen), { expand_env = false })
  end
  local open_roots = {}
  for _, server in ipairs(M.running()) do
    open_roots[#open_roots + 1] = server.root
  end
  return root.find(buffer, open_roots)
end

---@param folder? string
---@return findfn.Server? server
---@return string? problem
function M.for_root(folder)
  local options = config.report()
  for _, server in ipairs(M.running()) do
    if server.root == folder then
      server:configure(options.settings)
      return server
    end
  end

  local command, missing = executable.find(options.cmd)
  if not command then
    return nil, missing
  end
  local server, problem = Server.start(command, folder, options.settings)
  servers[#servers + 1] = server
  return server, problem
end

---@return findfn.Server? server
---@return string? problem
function M.current()
  return M.for_root(M.current_root())
end

return M
