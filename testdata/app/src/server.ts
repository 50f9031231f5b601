import { app, BrowserWindow } from 'electron';
import { readFile } from 'fs';
import { createServer } from 'http';
import { join } from 'path';
import { WebSocketServer } from 'ws';

export function startServer(window: BrowserWindow, port: number): void {
  const server = createServer((request, response) => {
    const name = decodeURIComponent(request.url ?? '/');
    readFile(join(app.getPath('userData'), 'public', name), (error, content) => {
      response.statusCode = error ? 404 : 200;
      response.end(content);
    });
  });
  new WebSocketServer({ server }).on('connection', (socket) => {
    socket.on('message', (data) => {
      const message = JSON.parse(data.toString());
      switch (message.type) {
        case 'highlight':
          void window.webContents.executeJavaScript('highlight("' + message.word + '")');
          break;
        case 'focus':
          window.show();
          break;
        default:
          socket.send('unknown message');
      }
    });
  });
  server.listen(port, '0.0.0.0');
}
