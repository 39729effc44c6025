-- A hit in a library opens read-only, and belongs to the project in which it was found.
--
-- Pickers open files through the user's own actions, so this goes by the buffers that get loaded.
-- One that the user had open already stays as it is.
local M = {}

---@type table<string, findfn.Answer> The newest of each kind of list.
local answers = {}

---@param list "live"|"select"
---@param answer findfn.Answer
function M.expect(list, answer)
  answers[list] = answer
end

--- The listed hits that are in a library, each with its project.
---@return { hit: findfn.Hit, root?: string }[]
function M.expected()
  local found = {}
  for _, answer in pairs(answers) do
    for _, hit in ipairs(answer.hits) do
      found[#found + 1] = hit.library and { hit = hit, root = answer.root }
    end
  end
  return found
end

--- What marks a library's buffer, and its items in the quickfix list.
---@param root? string
---@return { root?: string, is_library: true }
function M.mark(root)
  return { root = root, is_library = true }
end

--- Nil unless the buffer was opened as a library's.
---@param buffer integer
---@return { root?: string }?
function M.mark_of(buffer)
  return vim.b[buffer].findfn
end

---@param buffer integer
---@return table? mark
local function listed_mark(buffer)
  local path = vim.uv.fs_realpath(vim.api.nvim_buf_get_name(buffer))
  for _, each in ipairs(path and M.expected() or {}) do
    if vim.uv.fs_realpath(vim.uri_to_fname(each.hit.uri)) == path then
      return M.mark(each.root)
    end
  end
  -- A jump makes its item the current one before it loads the file.
  local item = vim.fn.getqflist({ idx = vim.fn.getqflist({ idx = 0 }).idx, items = 0 }).items[1]
  if item and item.bufnr == buffer and type(item.user_data) == "table" then
    return item.user_data.findfn
  end
end

vim.api.nvim_create_autocmd("BufReadPost", {
  group = vim.api.nvim_create_augroup("findfn.libraries", {}),
  desc = "Open a hit in a library read-only",
  callback = function(event)
    local options = vim.bo[event.buf]
    local mark = options.buftype == "" and (M.mark_of(event.buf) or listed_mark(event.buf))
    if mark then
      vim.b[event.buf].findfn = mark
      options.readonly, options.modifiable = true, false
    end
  end,
})

return M
