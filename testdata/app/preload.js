const { contextBridge, ipcRenderer } = require('electron');

const call = (channel) => (payload) => ipcRenderer.invoke(channel, payload);

contextBridge.exposeInMainWorld('inkwell', {
  convert: (file, format) => ipcRenderer.invoke('tools:convert', { file, format }),
  openLink(url) {
    ipcRenderer.send('link:open', url);
  },
  files: { read: call('files:read'), write: call('files:write') },
  onProgress: (listener) => ipcRenderer.on('jobs:progress', (_event, done) => listener(done)),
  // This one gives the page every channel.
  invoke: (channel, ...values) => ipcRenderer.invoke(channel, ...values),
});
