// A stand-in for Electron: it records what the app asks of it, and keeps the app's handlers for the driver.
'use strict';
const { EventEmitter } = require('events');
const { record, recorder } = require('./log');

const kept = { handlers: new Map(), windows: [], exposed: {} };
const done = Promise.resolve();

const app = Object.assign(new EventEmitter(), {
  name: 'inkwell',
  isPackaged: false,
  isReady: () => true,
  whenReady: () => done,
  getName: () => 'inkwell',
  getVersion: () => '2.4.0',
  getAppPath: () => '/inkwell/app',
  getPath: (name) => `/inkwell/${name}`,
  setAsDefaultProtocolClient: recorder('app.setAsDefaultProtocolClient', true),
  commandLine: { appendSwitch: recorder('app.commandLine.appendSwitch') },
});

const ipcMain = Object.assign(new EventEmitter(), {
  handle: (channel, handler) => kept.handlers.set(channel, handler),
});

class BrowserWindow extends EventEmitter {
  constructor(options) {
    super();
    record('new BrowserWindow', options);
    this.webContents = Object.assign(new EventEmitter(), {
      send: recorder('webContents.send'),
      executeJavaScript: recorder('eval: executeJavaScript', done),
      setWindowOpenHandler: (handler) => (kept.windowOpen = handler),
    });
    this.show = recorder('window.show');
    this.loadFile = recorder('window.loadFile', done);
    this.loadURL = recorder('url: loadURL', done);
    kept.windows.push(this);
  }

  static getAllWindows() {
    return [];
  }
}

const electron = {
  app,
  ipcMain,
  BrowserWindow,
  shell: { openExternal: recorder('open: openExternal', done), openPath: recorder('open: openPath', done) },
  session: {
    defaultSession: {
      setPermissionRequestHandler: (handler) => (kept.permission = handler),
      webRequest: { onHeadersReceived: (handler) => (kept.headers = handler) },
    },
  },
};

module.exports = { electron, kept };
