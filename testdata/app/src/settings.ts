import { ipcMain } from 'electron';
import Store from 'electron-store';

interface Settings {
  theme: string;
  port?: number;
}

export const settings = new Store<Settings>({ defaults: { theme: 'light' } });

export function registerSettings(): void {
  ipcMain.handle('settings:theme', (_event, theme?: string) => {
    if (theme) settings.set('theme', theme);
    return settings.get('theme');
  });
}
