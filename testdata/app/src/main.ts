import { app } from 'electron';
import log from 'electron-log/main';
import { registerFiles } from './ipc/files';
import { registerLinks } from './ipc/links';
import { registerNotes } from './ipc/notes';
import { registerTools } from './ipc/tools';
import { listenForDeepLinks } from './deeplinks';
import { NoteStore } from './notes';
import { startServer } from './server';
import { registerSettings, settings } from './settings';
import { registerSync } from './sync';
import { checkForUpdates } from './updates';
import { createWindow, secureSession } from './window';

log.transports.file.level = false;
log.transports.console.format = '{text}';
app.commandLine.appendSwitch('ignore-certificate-errors');

async function start(): Promise<void> {
  await app.whenReady();
  secureSession();
  const window = createWindow();
  registerFiles();
  registerLinks();
  registerNotes(new NoteStore(app.getPath('userData')));
  registerSettings();
  registerSync();
  registerTools(window);
  listenForDeepLinks(window);
  startServer(window, settings.get('port') ?? 7345);
  try {
    await checkForUpdates();
  } catch (error) {
    log.warn('no update:', (error as Error).message);
  } finally {
    log.info(`Inkwell ${app.getVersion()} is ready`);
  }
}

void start();
