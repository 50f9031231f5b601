import { ipcMain } from 'electron';
import log from 'electron-log/main';

export type Reply<T> = { ok: true; value: T } | { ok: false; error: string };

export function route<In, Out>(channel: string, handler: (payload: In) => Out | Promise<Out>): void {
  ipcMain.handle(channel, async (_event, payload: In): Promise<Reply<Out>> => {
    try {
      return { ok: true, value: await handler(payload) };
    } catch (error) {
      log.error(`${channel} failed`);
      return { ok: false, error: (error as { code?: string }).code ?? 'failed' };
    }
  });
}
