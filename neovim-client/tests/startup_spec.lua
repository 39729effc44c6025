-- Installing, starting and stopping.
local Editor = require("support.editor")
local project = require("support.project")
local suite = require("support.suite")
local telescope = require("support.telescope")
local test, equal, contains = suite.test, suite.equal, suite.contains

local clone = Editor.clone("my plugin's")
local serverless = Editor.new({ checkout = clone, env = { PATH = project.create({}) } })

test("loading the plugin requires no module and starts nothing", function()
  equal(serverless:eval("[exists(':FindFn'), luaeval('package.loaded.findfn')]"), { 2, vim.NIL })
end)

test("help works from the repository's top, and its tags are current", function()
  serverless:reset():command("help findfn")
  equal(serverless:cursor()[1], "findfn.txt")
  local doc = Editor.CHECKOUT .. "/neovim-client/doc/"
  local copy = project.create({})
  assert(vim.uv.fs_copyfile(doc .. "findfn.txt", copy .. "/findfn.txt"))
  vim.cmd.helptags(copy)
  equal(vim.fn.readfile(doc .. "tags"), vim.fn.readfile(copy .. "/tags"))
end)

test("init.lua can load the modules early, and the Telescope extension is found", function()
  local editor = Editor.new({
    init = [[
      require("findfn")
      package.loaded.telescope = { register_extension = function(extension) return extension end }
      vim.g.export = type(require("telescope._extensions.findfn").exports.findfn)
    ]],
  })
  equal(editor:eval("[g:export, count(&runtimepath, 'neovim-client')]"), { "function", 1 })
end)

test("without the server, a search and the health check say how to install it", function()
  serverless:reset():type(":FindFn anything<CR>")
  local advice = serverless:next_message()
  contains(advice, "\n  " .. vim.fn.shellescape(clone .. "/scripts/install") .. "\n")
  serverless:command("checkhealth findfn")
  serverless:await(function()
    return vim.fn.search("ERROR the server is not installed", "nw") > 0
  end)
end)

test("the server in the plugin's own .venv comes before one on PATH, but not before cmd", function()
  local checkout, stranger = Editor.clone(), project.create({})
  project.script(stranger .. "/findfn", "echo findfn 0.0-stranger")
  vim.fn.mkdir(checkout .. "/.venv/bin", "p")
  assert(vim.uv.fs_symlink(vim.fn.exepath("findfn"), checkout .. "/.venv/bin/findfn"))
  local editor = Editor.new({ checkout = checkout, env = { PATH = stranger .. ":/usr/bin:/bin" } })
  equal(editor:quickfix_of("FindFn! send an email").names[1], "Mailer.send_email")
  editor:configure({ cmd = { "findfn" } })
  contains(editor:health(), "OK findfn 0.0-stranger")
end)

test("the health check says how to mend a broken .venv", function()
  local checkout = Editor.clone()
  project.script(checkout .. "/.venv/bin/findfn", "echo No module named findfn >&2; exit 1")
  local report = Editor.new({ checkout = checkout }):health()
  contains(report, "No module named findfn")
  contains(report, checkout .. "/scripts/install")
end)

test("without a picker, :FindFnLive says so", function()
  serverless:reset():type(":FindFnLive<CR>")
  contains(serverless:next_message(), "needs Telescope, fzf-lua or snacks")
  serverless:configure({ picker = "snacks" })
  serverless:type(":FindFnLive<CR>")
  contains(serverless:next_message(), "needs snacks, which is not installed")
end)

test("wrong options are named", function()
  serverless:reset():configure({ limit = 0, limt = 3, cmd = { "/no/such/findfn" } })
  serverless:type(":FindFn anything<CR>")
  contains(serverless:next_message(), "limit must be a whole number from 1 to 200, not 0")
  contains(serverless:next_message(), "limt is not an option")
  contains(serverless:next_message(), "/no/such/findfn, which cannot be run")
end)

test("a server that dies ends the search with a message", function()
  serverless:reset():configure({ cmd = { "/bin/sh", "-c", "read -r header" } })
  serverless:type(":FindFn anything<CR>")
  contains(serverless:next_message(), "the server stopped")
end)

test("while indexing, a search says so and the live picker refreshes at the end", function()
  local editor = Editor.new()
  editor:configure({ wait = 0 })
  editor:call(telescope.install)
  editor:call(function()
    require("findfn").search("send an email path:nowhere")
    require("findfn").live({ default_text = "send an email" })
  end)
  contains(editor:next_message(), "nothing yet (indexing")
  contains(editor:await(telescope.next_screen).title, "partial")
  local screen = editor:await(telescope.next_screen)
  equal(screen.title, "Find code")
  contains(screen.rows[1].text, "Mailer.send_email")

  editor:command("FindFnStop")
  editor:await(function()
    return #vim.lsp.get_clients() == 0
  end)
  editor:configure({ wait = 60000 })
  equal(editor:quickfix_of("FindFn! send an email").names[1], "Mailer.send_email")
end)

test("a lone file is searched without its neighbours, by a server in ~/.local/bin", function()
  local files = { ["a.py"] = project.FILES["shop/mail.py"], ["b.py"] = "def send(email): pass\n" }
  local editor = Editor.new({ files = files, checkout = clone, env = { PATH = "/usr/bin:/bin" } })
  vim.fn.mkdir(editor.home .. "/.local/bin", "p")
  assert(vim.uv.fs_symlink(vim.fn.exepath("findfn"), editor.home .. "/.local/bin/findfn"))
  editor:command("edit a.py")
  local list = editor:quickfix_of("FindFn! send an email")
  equal(list.names, { "Mailer.send_email", "Mailer" })
  contains(list.title, "open files only")
end)

test("the manual's plain vim.lsp route works without the plugin", function()
  local manual = table.concat(vim.fn.readfile(Editor.CHECKOUT .. "/docs/neovim.md"), "\n")
  local editor = Editor.new({
    files = vim.tbl_extend("error", project.FILES, { [".git/HEAD"] = "" }),
    init = assert(manual:match("## Without the plugin.-```lua\n(.-)```")),
    without_plugin = true,
  })
  editor:command("edit shop/accounts.py")
  editor:await(function()
    local client = vim.lsp.get_clients({ bufnr = 0 })[1]
    ---@diagnostic disable-next-line: param-type-mismatch
    local reply = client and client:request_sync("findfn/status", {}, 30000)
    return reply and reply.result.state == "ready"
  end)
  editor:quickfix_of("Find send an email")
  editor:command("cfirst")
  equal(editor:cursor(), { "mail.py", 2, 9 })
end)
