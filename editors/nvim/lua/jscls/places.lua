-- Keeps each window's cursor with its code through a page's new text.
local M = {}

--- Places that a short text, such as that of a file half written, had no room for.
---@type table<integer, { buf: integer, view: table, lines: string[], left_at: integer }>
local waiting = {}

--- Leaves out what a rebuild renumbers all over a listing.
---@param lines string[]
---@return string
local function essentials(lines)
  return table.concat(lines, '\n'):gsub('\n%x%x%x%x%x%x%x%x  [%x ]*', '\n'):gsub('#%d+', ''):gsub('source %d+–%d+', '') .. '\n'
end

---@param line integer
---@param old string[]
---@param new string[]
---@return integer
local function moved(line, old, new)
  local distance = 0
  if #old == 1 then
    return line -- nothing was read yet, or only an error
  end
  for _, hunk in ipairs(vim.text.diff(essentials(old), essentials(new), { result_type = 'indices', algorithm = 'patience' })) do
    local first, removed, _, added = unpack(hunk)
    -- An insertion's first line is the one before it.
    if first + math.max(removed, 1) <= line then
      distance = distance + added - removed
    end
  end
  return line + distance
end

--- Notes where each window of a buffer is.
---@param buf integer
---@return fun(lines: string[]) goes back there once the buffer has new lines
function M.hold(buf)
  local old, places = vim.api.nvim_buf_get_lines(buf, 0, -1, false), {}
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    local view, earlier = vim.api.nvim_win_call(win, vim.fn.winsaveview), waiting[win]
    local still_waits = earlier and earlier.buf == buf and earlier.left_at == view.lnum
    places[win] = still_waits and earlier or { buf = buf, view = view, lines = old }
  end
  return function(lines)
    for win, place in pairs(places) do
      local view = place.view
      local distance = moved(view.lnum, place.lines, lines) - view.lnum
      vim.api.nvim_win_call(win, function()
        vim.fn.winrestview(vim.tbl_extend('force', view, { lnum = view.lnum + distance, topline = math.max(view.topline + distance, 1) }))
        place.left_at = vim.fn.line('.')
      end)
      waiting[win] = view.lnum + distance > #lines and place or nil
    end
  end
end

return M
