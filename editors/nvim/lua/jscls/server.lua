-- The one jscls process, and requests to it.
local M = {}

-- Reading a buffer cannot be asynchronous. CTRL-C ends the wait.
local timeout_ms = 120000

---@param params { uri: string }
local function on_refresh(_, params)
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    -- The server and Neovim may escape one file's name differently.
    local same = vim.uri_to_fname(params.uri) == vim.api.nvim_buf_get_name(buf)
    if same and vim.api.nvim_buf_is_loaded(buf) then
      vim.schedule(function()
        require('jscls.page').fill(buf)
      end)
    end
  end
  return vim.NIL
end

--- Returns the client, and starts it if need be.
---@return vim.lsp.Client
function M.client()
  local options = vim.g.jscls or {}
  local cmd = options.cmd or 'jscls'
  if vim.fn.executable(cmd) == 0 then
    error(('%s is not on PATH; set vim.g.jscls = { cmd = "/path/to/jscls" }'):format(cmd), 0)
  end
  local id = vim.lsp.start({
    name = 'jscls',
    cmd = { cmd, 'serve' },
    capabilities = { workspace = { textDocumentContent = { dynamicRegistration = false } } },
    init_options = {
      pageSize = options.page_size,
      runtime = options.runtime and vim.fs.abspath(options.runtime),
      notesFolder = options.notes_folder and vim.fs.abspath(options.notes_folder),
      packages = options.packages and vim.tbl_map(vim.fs.abspath, options.packages),
      virtualFirstPage = false,
    },
    workspace_folders = { { uri = vim.uri_from_fname(vim.fn.getcwd()), name = vim.fn.getcwd() } },
    handlers = { ['workspace/textDocumentContent/refresh'] = on_refresh },
  }, {
    attach = false,
    -- Whatever the working directory has become.
    reuse_client = function(client)
      return client.name == 'jscls' and not client:is_stopped()
    end,
  })
  local client = id and vim.lsp.get_client_by_id(id)
  if client then
    vim.wait(timeout_ms, function()
      return client.initialized or client:is_stopped()
    end, 5)
  end
  if not (client and client.initialized) then
    error(cmd .. ' did not start; see :checkhealth vim.lsp', 0)
  end
  return client
end

--- Returns a request's result, or raises its error.
---@param method string
---@param params table
---@return any
function M.request(method, params)
  local reply, failure = M.client():request_sync(method, params, timeout_ms)
  if not reply or reply.err then
    error(reply and reply.err.message or failure or 'the server has stopped', 0)
  end
  return reply.result ~= vim.NIL and reply.result or nil
end

--- Runs one of the server's commands on a file, a folder or a page.
---@param uri string
---@param name string
---@return any
function M.call_on(uri, name, ...)
  return M.request('workspace/executeCommand', { command = 'jscls.' .. name, arguments = { uri, ... } })
end

--- Runs one of the server's commands on the current buffer.
---@param name string
---@return any
function M.call(name, ...)
  return M.call_on(vim.uri_from_bufnr(0), name, ...)
end

return M
