-- Queries from a selection, and completion.
local Editor = require("support.editor")
local project = require("support.project")
local suite = require("support.suite")
local test, equal, contains = suite.test, suite.equal, suite.contains

local editor = Editor.new({
  files = vim.tbl_extend("error", project.FILES, {
    [".hidden/a.py"] = "",
    ["web/old pages/über.js"] = "function showBanner(text) { alert(text); }\n",
  }),
})

--- Type keys in a scratch buffer.
---@param lines string[]
---@param keys string
---@return table params Of the search that the server is then sent.
---@return table[] items The quickfix list.
local function search_from(lines, keys)
  editor:reset():call(function(text)
    vim.bo.buftype = "nofile"
    vim.fn.setline(1, text)
    vim.fn.setqflist({}, "f")
    vim.api.nvim_create_autocmd("LspRequest", {
      once = true,
      callback = function(event)
        local client = assert(vim.lsp.get_client_by_id(event.data.client_id))
        local request = getmetatable(client).request
        rawset(client, "request", function(self, method, params, ...)
          _G.sent = params
          return request(self, method, params, ...)
        end)
      end,
    })
  end, lines)
  editor:type(keys)
  local items = editor:await(function()
    return vim.bo.buftype == "quickfix" and vim.fn.getqflist() or table.remove(_G.shown.messages)
  end)
  assert(type(items) == "table", items)
  editor:command("cclose")
  return editor:eval("luaeval('sent')"), items
end

test("the first completion starts the server, which gives the languages and kinds", function()
  local function completed(line)
    return editor:eval(("getcompletion('%s', 'cmdline')"):format(line))
  end
  equal(completed("FindFn email la"), { "lang:" })
  equal(completed("FindFn email"), {})
  equal(completed("FindFn path:"), { "path:pyproject.toml", "path:shop/", "path:web/" })
  equal(editor:eval("luaeval('#vim.lsp.get_clients()')"), 0)
  equal(completed("FindFn! email lang:java"), { "lang:java", "lang:javascript" })
  equal(completed("FindFn Language:YAM"), { "Language:yaml" })
  equal(completed("FindFnLive kind:"), { "kind:method", "kind:type", "kind:value", "kind:block" })
  equal(completed("FindFn path:!shop/m"), { "path:!shop/mail.py" })
  equal(completed("FindFn path:."), { "path:.hidden/" })
  equal(completed("FindFn path:nowhere/"), {})
end)

test("Tab completes a path from the project's root, through a folder with a space", function()
  editor:reset():command("edit shop/mail.py | cd shop")
  local list = editor:quickfix_of("FindFn! a banner path:w\to\tü\t")
  contains(list.title, 'findfn: a banner path:"web/old pages/über.js"')
  equal(list.names, { "showBanner" })

  editor:type(":FindFn<CR><C-U>send an email kind:t<Tab><CR>")
  contains(editor:next_list().prompt, "findfn: send an email kind:type")
  editor:choose("")
end)

test("a selection of any shape is sent as it is", function()
  local lines = { "é宽 send an émail😀 now", "ab宽to a recipient", "", "last" }
  local function query_of(keys)
    local params = search_from(lines, keys)
    equal(params.verbatim, true)
    return params.query
  end
  equal(query_of("fsvf😀:FindFn!<CR>"), "send an émail😀")
  equal(query_of("jfov?now<CR>:FindFn!<CR>"), "now\nab宽to")
  equal(query_of("Vjjj:FindFn!<CR>"), table.concat(lines, "\n"))
  equal(query_of("fs<C-V>jlll:FindFn!<CR>"), "send\nto a")
  equal(query_of("fs<C-V>j$:FindFn!<CR>"), "send an émail😀 now\nto a recipient")
  equal(query_of(":2,$FindFn!<CR>"), "ab宽to a recipient\n\nlast")
  -- The marks of an earlier selection do not narrow a range of lines.
  equal(query_of("fsvj<Esc>:1,2FindFn!<CR>"), lines[1] .. "\n" .. lines[2])

  editor:command("xnoremap Q :FindFn!<CR>")
  editor:command("xnoremap Z <Cmd>FindFn!<CR>")
  editor:command("xnoremap X <Cmd>lua require('findfn').search(nil, { quickfix = true })<CR>")
  for _, key in ipairs({ "Q", "Z", "X" }) do
    equal(query_of("fsvee" .. key), "send an")
  end
end)

test("no word of a selection is a filter, but one typed beside it is", function()
  local log = { "sending an email failed for language:en path:/var/log/app.log" }
  contains(select(2, search_from(log, "V:FindFn!<CR>"))[1].text, "Mailer.send_email")
  local params, items = search_from(log, 'V:FindFn! why lang:js path:"web/old pages"<CR>')
  equal(params.query, "why\n" .. log[1])
  equal({ #items, items[1].text:match("%S+") }, { 1, "showBanner" })
end)

test("a selection with bytes that are not UTF-8 is searched", function()
  local items = select(2, search_from({ "send an email to Ren\233 \255" }, "V:FindFn!<CR>"))
  contains(items[1].text, "Mailer.send_email")
end)

test("a selection that is blank or too long gets a message", function()
  editor:reset():type("V:FindFn<CR>")
  equal(editor:next_message(), "findfn: the selection is blank")
  editor:command("set buftype=nofile | call setline(1, repeat(['a line of a log'], 5000))")
  editor:type(":%FindFn<CR>")
  contains(editor:next_message(), "longer than 50,000 characters")
end)
