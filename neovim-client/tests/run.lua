-- Usage: nvim --clean -l neovim-client/tests/run.lua [part of a test's or a file's name]
local folder = vim.fs.dirname(vim.fs.abspath(arg[0]))
package.path = ("%s/?.lua;%s/../lua/?.lua;%s"):format(folder, folder, package.path)

local Editor = require("support.editor")
local suite = require("support.suite")

local passed, failed = 0, 0
for _, file in ipairs(vim.fn.readdir(folder)) do
  if vim.endswith(file, "_spec.lua") then
    for _, test in ipairs(suite.collect(folder .. "/" .. file)) do
      local is_wanted = (file .. " " .. test.name):find(arg[1] or "", 1, true)
      if is_wanted and not test.body then
        io.write("skip  ", test.name, "\n")
      elseif is_wanted then
        local succeeded, failure = xpcall(test.body, debug.traceback)
        io.write(succeeded and "ok    " or "FAIL  ", test.name, "\n")
        if succeeded then
          passed = passed + 1
        else
          failed = failed + 1
          io.write(tostring(failure), "\n")
        end
        io.flush()
      end
    end
    Editor.quit_all()
  end
end

io.write(("%d passed, %d failed\n"):format(passed, failed))
vim.cmd.cquit({ count = (failed > 0 or passed == 0) and 1 or 0 })
