-- lazy.nvim runs this after it installs or updates the Neovim plugin. It would kill a shell
-- command after two minutes, which a first `scripts/install` can outlast.
local top = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h")
local executable = dofile(top .. "/neovim-client/lua/findfn/executable.lua")

local found = executable.find()
if found and not vim.uv.fs_stat(top .. "/.venv") then
  return coroutine.yield("Using " .. found[1])
end

local result ---@type vim.SystemCompleted?
vim.system(executable.installer(), { text = true }, function(completed)
  result = completed
end)
coroutine.yield("Running scripts/install. The first time takes a few minutes.")
while not result do
  require("lazy.async").sleep(200)
end
if result.code ~= 0 or result.signal ~= 0 then
  error("scripts/install failed:\n" .. result.stdout .. result.stderr, 0)
end
