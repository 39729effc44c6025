-- Declaring tests and asserting in them.
local M = {}

local tests = {}

---@param name string
---@param body fun()
function M.test(name, body)
  table.insert(tests, { name = name, body = body })
end

--- Debian and conda-forge have none of the other plugins, so their tests need checkouts.
---@param ... string Folders in $FINDFN_NVIM_PLUGINS.
---@return fun(name: string, body: fun()) test It skips unless they are all there.
---@return string[] folders
---@return boolean is_there
function M.with_plugins(...)
  local parent = vim.env.FINDFN_NVIM_PLUGINS
  local folders = vim.tbl_map(function(name)
    return parent and vim.fs.abspath(parent .. "/" .. name) or ""
  end, { ... })
  local is_there = vim.iter(folders):all(vim.uv.fs_stat)
  local function test(name, body)
    table.insert(tests, { name = name, body = is_there and body or nil })
  end
  return test, folders, is_there
end

---@param file string
---@return { name: string, body?: fun() }[]
function M.collect(file)
  tests = {}
  dofile(file)
  return tests
end

function M.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(("expected %s\n but got %s"):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

---@param text string
---@param part string
function M.contains(text, part)
  if not text:find(part, 1, true) then
    error(("%q is not in %q"):format(part, text), 2)
  end
end

return M
