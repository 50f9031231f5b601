-- Keeps views of one cache that stand side by side in step.
local page = require('jscls.page')
local server = require('jscls.server')

local M = {}

local namespace = vim.api.nvim_create_namespace('jscls.counterparts')
local views = { stream = true, code = true, js = true, restored = true }
local moves = 0

--- A key that all pages of one cache share.
---@param buf integer
---@return string
local function cache_of(buf)
  local name = vim.api.nvim_buf_get_name(buf)
  local file, title = name:match('^jscls:(.*)/([^/]*)$')
  return file and vim.uri_to_fname('file://' .. file) .. (title:match('%.id%-%x+') or '') or name
end

---@param win integer
---@param places lsp.Location[]
local function show(win, places)
  local buf = vim.uri_to_bufnr(places[1].uri)
  if buf ~= vim.api.nvim_win_get_buf(win) then
    vim.api.nvim_win_set_buf(win, buf)
  end
  local function byte_at(position)
    local line = vim.api.nvim_buf_get_lines(buf, position.line, position.line + 1, false)[1] or ''
    return { position.line, vim.str_byteindex(line, 'utf-16', position.character, false) }
  end
  local is_js = page.is_javascript(buf)
  for _, place in ipairs(places) do
    if place.uri == places[1].uri then
      local from, to = byte_at(place.range.start), byte_at(place.range['end'])
      local mark = is_js and { hl_group = 'JsclsCounterpart', end_row = to[1], end_col = to[2] } or { line_hl_group = 'JsclsCounterpart' }
      vim.api.nvim_buf_set_extmark(buf, namespace, from[1], from[2], vim.tbl_extend('keep', mark, { strict = false }))
    end
  end
  local first = byte_at(places[1].range.start)
  vim.api.nvim_win_set_cursor(win, { math.min(first[1] + 1, vim.api.nvim_buf_line_count(buf)), first[2] })
end

local function update()
  moves = moves + 1
  local move, leader = moves, vim.api.nvim_get_current_buf()
  for _, win in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local buf = vim.api.nvim_win_get_buf(win)
    local view = page.view_of(buf)
    vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
    if vim.bo[buf].filetype == 'jscls' and views[view] and view ~= page.view_of(leader) and cache_of(buf) == cache_of(leader) then
      local arguments = { vim.uri_from_bufnr(leader), vim.lsp.util.make_position_params(0, 'utf-16').position, view }
      server.client():request('workspace/executeCommand', { command = 'jscls.counterparts', arguments = arguments }, function(_, places)
        if move == moves and places and places[1] and vim.api.nvim_win_is_valid(win) and vim.api.nvim_win_get_buf(win) == buf then
          show(win, places)
        end
      end, leader)
    end
  end
end

---@param buf integer
function M.watch(buf)
  vim.api.nvim_clear_autocmds({ group = 'jscls', buffer = buf, event = 'CursorMoved' })
  if views[page.view_of(buf)] then
    vim.api.nvim_create_autocmd('CursorMoved', { group = 'jscls', buffer = buf, callback = update })
  end
end

return M
