-- lazy.nvim looks for `setup()` only here, and init.lua can call it before plugins have loaded.
-- With a second module in this folder, lazy.nvim would need the clone to be named findfn.
local top = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h")
dofile(top .. "/plugin/findfn.lua")
return dofile(top .. "/neovim-client/lua/findfn/init.lua")
