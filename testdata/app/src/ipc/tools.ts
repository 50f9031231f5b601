import { spawn } from 'child_process';
import { BrowserWindow, ipcMain } from 'electron';
import log from 'electron-log/main';
import { commandFor, JobQueue, run } from '../commands';

enum Channel {
  Convert = 'tools:convert',
  Version = 'tools:version',
}

const ping = commandFor('ping', '-c', '1');

const tools = {
  archive(files: string[]) {
    spawn('tar', ['-czf', 'backup.tgz', ...files], { shell: true });
  },
  ping: (host: string) => ping(host),
  clean: (deep: unknown) => run(deep ? 'git clean -xdf' : 'git clean -df'),
  label(text: string) {
    const task = { label: text, command: 'git status' };
    log.info(task.label);
    return run(task.command);
  },
  restart(service: string) {
    let name = service;
    log.info(`asked to restart ${name}`);
    name = 'inkwell-helper';
    return run(`systemctl --user restart ${name}`);
  },
};

const plugins = [
  { channel: 'plugin:run', handler: (code: string) => new Function('api', code)({ version: 2 }) },
  { channel: 'plugin:probe', handler: (api: unknown) => new Function('api', 'return typeof api')(api) },
];

export function registerTools(window: BrowserWindow): void {
  ipcMain.handle(Channel.Convert, async (_event, { file, format = 'pdf' }) => {
    const output = await run(`pandoc "${file}" --to ${format}`);
    return output.split('\n');
  });
  ipcMain.handle(Channel.Version, () => run('pandoc --version'));

  for (const [name, tool] of Object.entries(tools)) {
    ipcMain.handle(`tools:${name}`, (_event, payload) => tool(payload));
  }
  plugins.forEach(({ channel, handler }) => ipcMain.handle(channel, (_event, value) => handler(value)));

  const queue = new JobQueue((done) => window.webContents.send('jobs:progress', done));
  ipcMain.handle('jobs:add', (_event, tool: string) => {
    queue.add(tool);
    return queue.size;
  });
}
