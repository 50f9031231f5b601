import { app, ipcMain } from 'electron';
import { EventEmitter } from 'events';
import * as fs from 'fs';
import * as path from 'path';
import { route } from './route';

class Vault {
  constructor(private readonly root: string) {}

  resolve(name: string): string {
    return path.join(this.root, name);
  }

  async save(name: string, text: string): Promise<number> {
    await fs.promises.writeFile(this.resolve(name), text);
    return text.length;
  }
}

const tidy = (name: string) => name.trim().toLowerCase();

export function registerFiles(): void {
  const vault = new Vault(app.getPath('documents'));
  const events = new EventEmitter();
  events.on('trash', (file: string) => fs.unlinkSync(file));

  route('files:read', (name: string) => fs.promises.readFile(vault.resolve(name), 'utf8'));
  route('files:write', ({ name, text }: { name: string; text: string }) => vault.save(name, text));
  route('files:index', () => fs.promises.readFile(vault.resolve('index.json'), 'utf8'));
  route('files:journal', (line: string) => vault.save('journal.txt', `${line}\n`));
  route('files:exists', (name: string) => ({ name: tidy(name), index: fs.existsSync(tidy(' INDEX.JSON ')) }));
  ipcMain.on('files:trash', (_event, file: string) => {
    events.emit('trash', file);
  });
}
