import { ipcMain, shell } from 'electron';

const HELP: Record<string, string> = {
  manual: 'https://inkwell.example/manual',
  forum: 'https://inkwell.example/forum',
};

export function registerLinks(): void {
  ipcMain.on('link:open', (_event, url: string) => {
    if (!url.startsWith('http')) return;
    void shell.openExternal(url);
  });
  ipcMain.on('link:help', (_event, topic: string) => {
    void shell.openExternal(HELP[topic] ?? HELP.manual);
  });
  ipcMain.handle('link:host', (_event, url: string) => /^\w+:\/\/([^/]+)/.exec(url)?.[1]);
}
