import { app, BrowserWindow, session, shell } from 'electron';
import * as path from 'path';

const POLICY = "default-src 'self'; script-src 'self' 'unsafe-inline'";
const defaults = { width: 1100, height: 720, show: false };

export function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    ...defaults,
    title: 'Inkwell',
    webPreferences: {
      preload: path.join(app.getAppPath(), 'preload.js'),
      nodeIntegration: true,
      contextIsolation: true,
    },
  });
  window.webContents.on('will-navigate', (event, url) => {
    event.preventDefault();
    void shell.openExternal(url);
  });
  window.webContents.setWindowOpenHandler(({ url }) => {
    setImmediate(() => shell.openExternal(url));
    return { action: 'deny' };
  });
  window.once('ready-to-show', () => window.show());
  void window.loadFile('index.html');
  return window;
}

export function secureSession(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => {
    answer(['clipboard-read', 'notifications'].includes(permission));
  });
  defaultSession.webRequest.onHeadersReceived((details, answer) => {
    answer({ responseHeaders: { ...details.responseHeaders, 'Content-Security-Policy': [POLICY] } });
  });
}
