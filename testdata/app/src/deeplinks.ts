import { app, BrowserWindow, shell } from 'electron';

function pageOf(link: string): Promise<string> {
  return Promise.resolve(new URL(link)).then((url) => url.searchParams.get('page') || 'about:blank');
}

export function listenForDeepLinks(window: BrowserWindow): void {
  app.setAsDefaultProtocolClient('inkwell');
  app.on('open-url', (event, link) => {
    event.preventDefault();
    void pageOf(link).then((page) => window.loadURL(page));
  });
  app.on('second-instance', (_event, argv: string[]) => {
    const [document] = argv.slice(1).filter((argument) => !argument.startsWith('--'));
    if (document) void shell.openPath(document);
  });
}
