-- Buffers that show a page of a listing.
local server = require('jscls.server')

local M = {}

function M.refuse_write()
  vim.notify('jscls: caches and their listings are read-only; `:Jscls export FILE` writes one', vim.log.levels.ERROR)
end

--- Replaces the buffer's text with the page's, or with the reason why there is none.
---@param buf integer
---@return boolean ok
function M.fill(buf)
  local ok, result = pcall(server.request, 'workspace/textDocumentContent', { uri = vim.uri_from_bufnr(buf) })
  local text = ok and result.text or 'jscls: ' .. result
  local lines = vim.split((text:gsub('\n$', '')), '\n', { plain = true })
  local return_to_places = require('jscls.places').hold(buf)
  vim.bo[buf].modifiable = true
  -- Without :lockmarks the new lines would push aside the quickfix entries that point into this page.
  vim.b[buf].jscls_lines = lines
  vim.cmd(("lockmarks call nvim_buf_set_lines(%d, 0, -1, v:false, getbufvar(%d, 'jscls_lines'))"):format(buf, buf))
  vim.b[buf].jscls_lines = nil
  vim.bo[buf].modifiable = false
  vim.bo[buf].modified = false
  return_to_places(lines)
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

local keys = { ['<CR>'] = 'follow', ['g<Tab>'] = 'switch', gJ = 'js', gR = 'form', gC = 'comment', [']p'] = 'next', ['[p'] = 'previous' }

--- The server colours only the names of these views.
local syntaxes = { js = 'javascript', restored = 'javascript', before = 'javascript', after = 'javascript', diff = 'diff' }

--- The last word of a page's name. A cache's own buffer is its stream.
---@param buf integer
---@return string
function M.view_of(buf)
  return vim.api.nvim_buf_get_name(buf):match('^jscls:[^?]*%.(%l+)%-?%d*%.jscls') or 'stream'
end

---@param buf integer
---@return boolean
function M.is_javascript(buf)
  return M.view_of(buf) == 'js' or M.view_of(buf) == 'restored'
end

local function define_highlights()
  for modifier, look in pairs({ madeUp = 'italic', inferred = 'underline', userGiven = 'bold' }) do
    vim.api.nvim_set_hl(0, '@lsp.mod.' .. modifier, { [look] = true, default = true })
  end
  vim.api.nvim_set_hl(0, 'JsclsCounterpart', { link = 'Visual', default = true })
end

define_highlights()
vim.api.nvim_create_autocmd('ColorScheme', { group = 'jscls', callback = define_highlights })

--- Goes on from a file that was just opened to the view that the user prefers.
---@param buf integer
local function show_preferred_view(buf)
  local view = (vim.g.jscls or {}).view or 'stream'
  -- A jump to a line of the stream has moved the cursor by now.
  if view ~= 'stream' and vim.api.nvim_get_current_buf() == buf and vim.fn.line('.') == 1 and (server.call('info').v8 or '') ~= '' then
    vim.lsp.util.show_document(server.call('view', view == 'js' and 'javascript' or view), 'utf-16', { focus = true })
  end
end

--- Loads a buffer in place of Neovim's own reading of the file.
---@param buf integer
function M.read(buf)
  protect(buf)
  if M.fill(buf) then
    vim.lsp.buf_attach_client(buf, server.client().id)
    vim.lsp.inlay_hint.enable(true, { bufnr = buf })
    if not vim.startswith(vim.uri_from_bufnr(buf), 'jscls:') then
      vim.schedule(function()
        show_preferred_view(buf)
      end)
    end
  end
  for key, command in pairs(keys) do
    vim.keymap.set('n', key, ('<Cmd>Jscls %s<CR>'):format(command), { buffer = buf })
  end
  vim.keymap.set('n', 'gd', vim.lsp.buf.definition, { buffer = buf })
  -- Not 'javascript', which would bring the user's own language server and its complaints.
  vim.bo[buf].filetype = 'jscls'
  vim.bo[buf].syntax = syntaxes[M.view_of(buf)] or 'jscls'
  require('jscls.sync').watch(buf)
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
