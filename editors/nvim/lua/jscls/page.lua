-- Buffers that show a page of a listing.
local server = require('jscls.server')

local M = {}

function M.refuse_write()
  vim.notify('jscls: caches and their listings are read-only; `jscls dump` prints one', vim.log.levels.ERROR)
end

--- Replaces the buffer's text with the page's, or with the reason why there is none.
---@param buf integer
---@return boolean ok
function M.fill(buf)
  local ok, result = pcall(server.request, 'workspace/textDocumentContent', { uri = vim.uri_from_bufnr(buf) })
  local text = ok and result.text or 'jscls: ' .. result
  vim.bo[buf].modifiable = true
  -- Without :lockmarks the new lines would push aside the quickfix entries that point into this page.
  vim.b[buf].jscls_lines = vim.split((text:gsub('\n$', '')), '\n', { plain = true })
  vim.cmd(("lockmarks call nvim_buf_set_lines(%d, 0, -1, v:false, getbufvar(%d, 'jscls_lines'))"):format(buf, buf))
  vim.b[buf].jscls_lines = nil
  vim.bo[buf].modifiable = false
  vim.bo[buf].modified = false
  return ok
end

---@param buf integer
local function protect(buf)
  local options = vim.bo[buf]
  options.buftype = 'nowrite'
  options.swapfile = false
  options.undolevels = -1
  -- A string in a cache could read as a modeline.
  options.modeline = false
  -- 'buftype' alone would still let :write! reach the cache by another name.
  local writes = { 'BufWriteCmd', 'FileWriteCmd', 'FileAppendCmd' }
  vim.api.nvim_clear_autocmds({ group = 'jscls', buffer = buf, event = writes })
  vim.api.nvim_create_autocmd(writes, { group = 'jscls', buffer = buf, callback = M.refuse_write })
end

local keys = { ['<CR>'] = 'follow', ['g<Tab>'] = 'switch', [']p'] = 'next', ['[p'] = 'previous' }

--- Loads a buffer in place of Neovim's own reading of the file.
---@param buf integer
function M.read(buf)
  protect(buf)
  if M.fill(buf) then
    vim.lsp.buf_attach_client(buf, server.client().id)
    vim.lsp.inlay_hint.enable(true, { bufnr = buf })
  end
  for key, command in pairs(keys) do
    vim.keymap.set('n', key, ('<Cmd>Jscls %s<CR>'):format(command), { buffer = buf })
  end
  vim.keymap.set('n', 'gd', vim.lsp.buf.definition, { buffer = buf })
  vim.bo[buf].filetype = 'jscls'
end

--- Opens a file of any name as a cache or a container.
---@param path string
function M.open(path)
  local buf = vim.fn.bufadd(vim.fs.abspath(path))
  vim.api.nvim_clear_autocmds({ group = 'jscls', buffer = buf, event = 'BufReadCmd' })
  vim.api.nvim_create_autocmd('BufReadCmd', {
    group = 'jscls',
    buffer = buf,
    nested = true,
    callback = function()
      M.read(buf)
    end,
  })
  local loaded = vim.api.nvim_buf_is_loaded(buf)
  vim.bo[buf].buflisted = true
  vim.api.nvim_set_current_buf(buf)
  if loaded then
    vim.cmd.edit()
  end
end

return M
