-- Which folder counts as the project.
local Editor = require("support.editor")
local project = require("support.project")
local suite = require("support.suite")
local test, equal = suite.test, suite.equal

local editor = Editor.new({
  files = {
    ["repo/.git/HEAD"] = "",
    ["repo/web/package.json"] = "",
    ["build/go.mod"] = "",
    ["build/cmd/main.go"] = "",
    ["loose/a.py"] = "",
  },
})

---@param command string
---@param expected? string Relative to the editor's folder.
local function check_root(command, expected)
  editor:reset():command(command)
  local root = editor:call(function()
    local finder = require("findfn.root")
    return finder.find(finder.working_buffer(), {})
  end)
  equal(root, expected and editor.root .. "/" .. expected)
end

test("a repository outranks a build file inside it", function()
  check_root("edit repo/web/a.js", "repo")
  check_root("edit build/cmd/main.go", "build")
end)

test("a buffer without a file goes by the current directory", function()
  check_root("cd repo/web", "repo")
  check_root("cd repo | help", "repo")
  check_root("cd repo | file oil:///elsewhere", "repo")
  check_root("cd loose", "loose")
end)

test("the quickfix window goes by the file that was being edited", function()
  check_root("edit repo/web/a.js | copen", "repo")
  check_root("cd loose | edit a.py | copen", nil)
end)

test("a lone file, a home folder and the disk's top are no project", function()
  project.write(editor.home .. "/.git/HEAD", "")
  check_root("cd loose | edit a.py", nil)
  check_root("edit ~/a.py", nil)
  check_root("cd ~", nil)
  check_root("cd /", nil)
end)

test("the root option comes first", function()
  local root = editor:reset():call(function()
    vim.g.findfn = {
      cmd = { "/bin/sh", "-c", "read -r header" },
      root = function()
        return "build/cmd"
      end,
    }
    return assert(require("findfn.servers").current()).root
  end)
  equal(root, editor.root .. "/build/cmd")
end)
