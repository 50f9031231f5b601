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
---@generic T: { location: lsp.Location? }
---@param title string
---@param rows T[]?
---@param text_of fun(row: T): string
local function list(title, rows, text_of)
  local items = vim.tbl_map(function(row)
    if type(row.location) ~= 'table' then
      return { text = text_of(row) }
    end
    local start = row.location.range.start
    return { bufnr = vim.uri_to_bufnr(row.location.uri), lnum = start.line + 1, col = start.character + 1, vcol = 1, module = ' ', text = text_of(row) }
  end, rows or {})
  vim.fn.setqflist({}, ' ', { title = title, items = items })
  vim.cmd.copen()
end

---@param path string
---@return string
local function absolute(path)
  return path == '' and '' or vim.fs.abspath(path)
end

---@param path string
---@return string
local function required(path)
  return path ~= '' and absolute(path) or error('give a path', 0)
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

--- Joins the parts of a row that it has.
---@return string
local function joined(...)
  local parts = {}
  for index = 1, select('#', ...) do
    local part = select(index, ...)
    if part and part ~= '' then
      table.insert(parts, part)
    end
  end
  return table.concat(parts, '  ')
end

---@param hit { excerpt: string, function: string, path: string?, problem: string? }
---@return string
local function hit_text(hit)
  return joined(hit.problem and 'NOT SEARCHED: ' .. hit.problem, hit.excerpt, hit['function'], hit.path)
end

---@param note { text: string, target: string, code: string, location: lsp.Location? }
---@return string
local function note_text(note)
  return joined((note.text:gsub('\n', ' ')), note.target, type(note.location) ~= 'table' and note.code ~= '' and 'was on: ' .. note.code)
end

---@return table[]
local function notes()
  local reply = server.call('notes')
  if reply.problem ~= '' then
    vim.notify('jscls: ' .. reply.problem, vim.log.levels.WARN)
  end
  return reply.notes
end

--- The app that a command is about: the path given, else the current cache's, else the working directory.
---@param path string
---@return string uri
local function app(path)
  if path == '' and vim.bo.filetype == 'jscls' then
    return server.call('info').app
  end
  return vim.uri_from_fname(path == '' and vim.fn.getcwd() or absolute(path))
end

--- Each flow's heading and steps, and last what may hide more.
---@param trace table
---@return table[]
local function trace_rows(trace)
  local rows = {}
  for _, flow in ipairs(trace.flows) do
    table.insert(rows, { heading = joined(('%s %s → %s: %s'):format(flow.sourceKind, flow.source, flow.sink, flow.detail), flow.inferred and '(inferred)') })
    vim.list_extend(vim.list_extend(rows, flow.steps), flow.checks)
  end
  table.insert(rows, { heading = ('flows: %d, from handlers of outside input: %d'):format(#trace.flows, trace.sources) })
  for _, step in ipairs(trace.unfollowed) do
    table.insert(rows, vim.tbl_extend('force', step, { heading = 'NOT FOLLOWED: the input of ' .. table.concat(step.sources, ', ') }))
  end
  for _, part in ipairs(trace.unread) do
    table.insert(rows, vim.tbl_extend('force', part, { heading = 'NOT READ:' }))
  end
  return rows
end

--- Lists each call to or from the function at the cursor. Neovim's own list leaves out that a call is only possible.
---@param title string
---@param method string
local function calls(title, method)
  local item = (server.request('textDocument/prepareCallHierarchy', vim.lsp.util.make_position_params(0, 'utf-16')) or {})[1]
  local rows = {}
  for _, call in ipairs(server.request(method, { item = item or error('there is no function here', 0) }) or {}) do
    for _, range in ipairs(call.fromRanges) do
      table.insert(rows, { other = call.from or call.to, location = { uri = (call.from or item).uri, range = range } })
    end
  end
  list(title, rows, function(row)
    return joined(row.other.name, row.other.detail)
  end)
end

---@param view string
local function go_to(view)
  jump(server.call('switchView', cursor(), view))
end

--- JavaScript and bytecode are each other's other view.
---@return string
local function other_view()
  return page.is_javascript(0) and 'code' or 'javascript'
end

---@param action function
local function reporting(action, ...)
  local ok, failure = pcall(action, ...)
  if not ok then
    vim.notify('jscls: ' .. failure, vim.log.levels.WARN)
  end
end

--- Saves a name or a comment at the cursor, and asks for it if none was given.
---@param kind 'rename'|'comment'
---@param text string
local function annotate(kind, text)
  local uri, position = vim.uri_from_bufnr(0), cursor()
  if text ~= '' then
    return server.call_on(uri, kind, position, text)
  end
  local question = server.call(kind == 'rename' and 'prepareName' or 'prepareComment', position)
  local others = #question.suggestions > 0 and '; or ' .. table.concat(question.suggestions, ', ') or ''
  local prompt = ('Your %s (none removes it%s): '):format(kind == 'rename' and 'name' or kind, others)
  vim.ui.input({ prompt = prompt, default = question.text }, function(answer)
    if answer then
      reporting(server.call_on, uri, kind, position, answer, question.thing)
    end
  end)
end

---@type table<string, fun(argument: string)>
local commands = {
  open = page.open,
  follow = follow,
  switch = function()
    jump(server.call('switchView', cursor()))
  end,
  js = function()
    go_to(other_view())
  end,
  form = function()
    go_to(page.view_of(0) == 'restored' and 'js' or 'restored')
  end,
  modules = function()
    list('Modules', server.call('modules'), function(module)
      return joined(module.path, module.bytes .. ' bytes', module.remark, table.concat(module.versions, ' or '), #module.modified > 0 and 'MODIFIED')
    end)
  end,
  bytes = function()
    go_to('stream')
  end,
  beside = function()
    local location = server.call('switchView', cursor(), other_view())
    vim.cmd('rightbelow vsplit')
    jump(location)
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
    list('Search: ' .. text, server.call('search', text), hit_text)
  end,
  references = function()
    list('References', server.call('references', cursor()), hit_text)
  end,
  callers = function()
    calls('Callers', 'callHierarchy/incomingCalls')
  end,
  calls = function()
    calls('Calls', 'callHierarchy/outgoingCalls')
  end,
  where = function(trace)
    local frames = server.call('where', trace == '' and vim.fn.getreg('"') or trace) or {}
    if #frames == 1 and frames[1].exact and frames[1].depth == 0 then
      return jump(frames[1].location)
    end
    list('Stack trace', frames, function(frame)
      return joined(frame.depth == 0 and 'top frame' or 'caller ' .. frame.depth, frame.path, frame.position, not frame.exact and '(only the nearest)', frame['function'], frame.text)
    end)
  end,
  rename = function(name)
    annotate('rename', name)
  end,
  comment = function(text)
    annotate('comment', text)
  end,
  reattach = function()
    local uri, position = vim.uri_from_bufnr(0), cursor()
    local unplaced = vim.tbl_filter(function(note)
      return type(note.location) ~= 'table'
    end, notes())
    vim.ui.select(unplaced, { prompt = 'Put which note here?', format_item = note_text }, function(note)
      if note then
        reporting(server.call_on, uri, 'reattachNote', position, note.id)
      end
    end)
  end,
  notes = function()
    list('Notes', notes(), note_text)
  end,
  unnote = function()
    local uri = vim.uri_from_bufnr(0)
    vim.ui.select(notes(), { prompt = 'Remove which note?', format_item = note_text }, function(note)
      if note then
        reporting(server.call_on, uri, 'removeNote', note.id)
      end
    end)
  end,
  caches = function(path)
    list('Caches', server.call_on(app(path), 'tree'), function(cache)
      return joined(cache.path, cache.v8 ~= '' and 'V8 ' .. cache.v8, cache.problem)
    end)
  end,
  overview = function(path)
    list('Overview', server.call_on(app(path), 'overview'), function(fact)
      local options = vim.iter(type(fact.options) == 'table' and fact.options or {}):map(function(option)
        return option.name .. ': ' .. option.value .. (option.effective ~= '' and ' (so ' .. option.effective .. ')' or '')
      end)
      return joined(fact.kind, fact.value, options:join(', '), fact.computed and '(computed)', fact.inferred and '(inferred)', fact.detail, fact['function'], fact.path, fact.package)
    end)
  end,
  trace = function(path)
    list('Flows', trace_rows(server.call_on(app(path), 'trace')), function(row)
      return joined(row.heading, row.problem, row.what, row.text, row['function'], row.path, row.package)
    end)
  end,
  grep = function(text)
    list('Search: ' .. text, server.call_on(app(''), 'searchAll', text, page.view_of(0) == 'code' and 'code' or 'javascript', true), hit_text)
  end,
  diff = function(newer)
    jump({ uri = server.call('diff', vim.uri_from_fname(required(newer))).page })
  end,
  export = function(path)
    server.call('export', required(path))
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
    if vim.bo.filetype == 'jscls' then
      return go_to('code')
    end
    local unsaved = vim.bo.modified and { table.concat(vim.fn.getline(1, '$'), vim.bo.fileformat == 'dos' and '\r\n' or '\n') .. '\n' } or {}
    jump(server.call('fromSource', cursor(), unpack(unsaved)))
  end,
}

---@param line string what follows :Jscls
function M.run(line)
  local name, argument = line:match('^(%S+)%s*(.-)%s*$')
  reporting(function()
    local command = commands[name] or error('no such command: ' .. name, 0)
    command(argument)
  end)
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
