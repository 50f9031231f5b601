import axios from 'axios';
import { route } from './ipc/route';

const api = axios.create({ baseURL: 'https://sync:hunter2@api.inkwell.example/v2', timeout: 8000 });

export function registerSync(): void {
  route('sync:pull', async (request: { remote?: { url?: string } }) => {
    const response = await api.get(request.remote?.url ?? '/notes');
    return response.data;
  });
  route('sync:push', async (note: object) => (await api.post('/notes', note)).status);
}
