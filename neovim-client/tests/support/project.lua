-- Small projects on disk, with methods too different for any model to confuse.
local M = {}

M.FOREIGN = "book a flight and a hotel for the cheapest weekend"

M.FILES = {
  ["pyproject.toml"] = "",
  ["shop/mail.py"] = [[
class Mailer:
    def send_email(self, recipient, subject):
        """Send an email message to a recipient."""
        self.smtp.sendmail(self.sender, recipient, subject)
]],
  ["shop/accounts.py"] = [[
import hashlib


def hash_password(password, salt):
    """Hash a password with a salt."""
    return hashlib.sha256(salt + password.encode()).hexdigest()


def check_password(password, salt, stored):
    """Check a password against its stored hash."""
    return hashlib.sha256(salt + password.encode()).hexdigest() == stored


def helper(value):
    return value
]],
  ["web/100% #1 | é.js"] = [[
/* ééé😀 */ function resizeImage(image, width, height) { return image.scale(width, height); }
]],
}

---@param path string
---@param text string
function M.write(path, text)
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
end

---@param path string
---@param commands string
function M.script(path, commands)
  M.write(path, "#!/bin/sh\n" .. commands .. "\n")
  vim.fn.setfperm(path, "rwxr-xr-x")
end

--- Neovim removes the folder when the test run ends.
---@param files table<string, string>
---@return string root
function M.create(files)
  local root = vim.fn.tempname()
  vim.fn.mkdir(root, "p")
  for path, text in pairs(files) do
    M.write(root .. "/" .. path, text)
  end
  return assert(vim.uv.fs_realpath(root))
end

return M
