-- The subcommands of :Jscls.
local page = require('jscls.page')
local server = require('jscls.server')

local M = {}

---@param location lsp.Location
local function jump(location)
  vim.lsp.util.show_document(location, 'utf-16', { focus = true })
end

---@return lsp.Position
local function cursor()
  return vim.lsp.util.make_position_params(0, 'utf-16').position
end

--- Fills the quickfix list without loading the pages that it points to.
---@generic T: { location: lsp.Location }
---@param title string
---@param rows T[]?
---@param text_of fun(row: T): string
local function list(title, rows, text_of)
  local items = vim.tbl_map(function(row)
    return { bufnr = vim.uri_to_bufnr(row.location.uri), lnum = row.location.range.start.line + 1, module = ' ', text = text_of(row) }
  end, rows or {})
  vim.fn.setqflist({}, ' ', { title = title, items = items })
  vim.cmd.copen()
end

---@param path string
---@return string
local function absolute(path)
  return path == '' and '' or vim.fs.abspath(path)
end

--- Follows the link at or after the cursor on its line, or else the definition.
local function follow()
  local at = cursor()
  for _, link in ipairs(server.request('textDocument/documentLink', { textDocument = { uri = vim.uri_from_bufnr(0) } }) or {}) do
    if link.range.start.line == at.line and link.range['end'].character > at.character then
      return jump({ uri = link.target })
    end
  end
  vim.lsp.buf.definition()
end

---@type table<string, fun(argument: string)>
local commands = {
  open = page.open,
  follow = follow,
  switch = function()
    jump(server.call('switchView', cursor()))
  end,
  next = function()
    jump(server.call('page', 'next') or error('this is the last page', 0))
  end,
  previous = function()
    jump(server.call('page', 'previous') or error('this is the first page', 0))
  end,
  offset = function(hex)
    local digits = hex:match('^0[xX](%x+)$') or hex:match('^%x+$') or error('give the offset in hexadecimal', 0)
    jump(server.call('locate', tonumber(digits, 16)))
  end,
  search = function(text)
    list('Search: ' .. text, server.call('search', text), function(hit)
      return hit.text
    end)
  end,
  functions = function()
    list('Functions', server.call('functions'), function(fn)
      return fn.name .. '  ' .. fn.detail
    end)
  end,
  strings = function()
    list('Strings', server.call('strings'), function(entry)
      return entry.text
    end)
  end,
  runtime = function(path)
    server.call('setRuntime', absolute(path))
  end,
  source = function(path)
    server.call('setSource', absolute(path))
  end,
  bytecode = function()
    jump(server.call('fromSource', cursor()))
  end,
}

---@param line string what follows :Jscls
function M.run(line)
  local name, argument = line:match('^(%S+)%s*(.-)%s*$')
  local ok, failure = false, 'no such command: ' .. name
  if commands[name] then
    ok, failure = pcall(commands[name], argument)
  end
  if not ok then
    vim.notify('jscls: ' .. failure, vim.log.levels.WARN)
  end
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  if line:match('Jscls%s+%S+%s') then
    return vim.fn.getcompletion(lead, 'file')
  end
  local names = vim.tbl_keys(commands)
  table.sort(names)
  return vim.tbl_filter(function(name)
    return vim.startswith(name, lead)
  end, names)
end

return M
