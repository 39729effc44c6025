-- Tells one server about the buffers, at each request and each save.
--
-- Attaching to them would do that too, but it would also run the user's LspAttach hooks, mix
-- position encodings with their other servers, and send the whole file at each pause in typing.
local libraries = require("findfn.libraries")
local root = require("findfn.root")
local source = require("findfn.source")

---@class findfn.Documents
---@field private client vim.lsp.Client
---@field private seen table<string, { version: integer, filetype: string, is_open: boolean }> By URI.
local Documents = {}
Documents.__index = Documents

---@param client vim.lsp.Client
---@return findfn.Documents
function Documents.new(client)
  return setmetatable({ client = client, seen = {} }, Documents)
end

function Documents:sync()
  local buffers = self:buffers()
  for uri in pairs(self.seen) do
    if not buffers[uri] then
      self:close(uri)
      self.seen[uri] = nil
    end
  end
  for uri, buffer in pairs(buffers) do
    local seen, version = self.seen[uri], vim.api.nvim_buf_get_changedtick(buffer)
    if not seen or seen.version ~= version or seen.filetype ~= vim.bo[buffer].filetype then
      self:close(uri)
      self:open(uri, buffer, version)
    end
    -- Closing has the server read the disk now, so a search never outruns its file watcher.
    if self.client.root_dir and not vim.bo[buffer].modified and root.path_of(buffer) then
      self:close(uri)
    end
  end
end

---@private
---@return table<string, integer> buffers By URI.
function Documents:buffers()
  local folder, buffers = self.client.root_dir, {}
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local uri, path = source.uri_of(buffer), root.path_of(buffer)
    local is_own = uri and not libraries.mark_of(buffer)
    -- Neovim itself syncs a buffer that the user has attached.
    if uri and is_own and not vim.lsp.buf_is_attached(buffer, self.client.id) then
      if not folder or not path or root.contains(folder, path) then
        buffers[uri] = buffer
      end
    end
  end
  return buffers
end

---@private
---@param uri string
---@param buffer integer
---@param version integer
function Documents:open(uri, buffer, version)
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n") .. "\n"
  local language = vim.bo[buffer].filetype
  self.client:notify("textDocument/didOpen", {
    textDocument = { uri = uri, languageId = language, version = version, text = text },
  })
  self.seen[uri] = { version = version, filetype = language, is_open = true }
end

---@private
---@param uri string
function Documents:close(uri)
  if self.seen[uri] and self.seen[uri].is_open then
    self.client:notify("textDocument/didClose", { textDocument = { uri = uri } })
    self.seen[uri].is_open = false
  end
end

return Documents
