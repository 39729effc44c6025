-- Plugin managers put the repository's top on the runtime path; the plugin is one folder down.
local this_file = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p")
local client = vim.fn.fnamemodify(this_file, ":h:h") .. "/neovim-client"

if not vim.api.nvim_get_runtime_file("lua/findfn/init.lua", false)[1] then
  vim.o.runtimepath = vim.o.runtimepath .. "," .. vim.fn.escape(client, ",")
end
-- Neovim has already listed the plugin scripts that it will run.
dofile(client .. "/plugin/findfn.lua")
