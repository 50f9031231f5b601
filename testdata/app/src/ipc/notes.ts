import { writeFileSync } from 'fs';
import { z } from 'zod';
import { NoteStore, Order } from '../notes';
import { route } from './route';

const ExportRequest = z.object({ target: z.string().min(1), pretty: z.boolean().optional() });

export function registerNotes(notes: NoteStore): void {
  route('notes:search', (text: string) => notes.search(text));
  route('notes:add', ({ title, ...rest }: { title: string; body?: string }) => notes.add(title, rest.body));
  route('notes:recent', (query: string) => ({
    query,
    rows: ['todo', 'idea'].map((query) => notes.search(query, Order.Title)),
  }));
  route('notes:export', (request: unknown) => {
    const options = { pretty: false, ...ExportRequest.parse(request) };
    writeFileSync(options.target, JSON.stringify(notes.search(''), null, options.pretty ? 2 : 0));
  });
}
