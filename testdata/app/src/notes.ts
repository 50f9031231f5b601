import Database from 'better-sqlite3';
import { join } from 'path';

export enum Order {
  Newest = 'created DESC',
  Title = 'title ASC',
}

class Table {
  protected readonly db: Database.Database;

  constructor(file: string, schema: string) {
    this.db = new Database(file);
    this.db.exec(schema);
  }

  protected rows(sql: string, ...values: unknown[]): unknown[] {
    return this.db.prepare(sql).all(...values);
  }
}

export class NoteStore extends Table {
  static readonly pageSize = 50;

  constructor(folder: string) {
    super(
      join(folder, 'notes.db'),
      `CREATE TABLE IF NOT EXISTS notes (
         id INTEGER PRIMARY KEY,
         title TEXT NOT NULL,
         body TEXT,
         created INTEGER
       )`,
    );
  }

  search(text: string, order: Order = Order.Newest): unknown[] {
    return this.rows(`SELECT id, title
       FROM notes
       WHERE body LIKE '%${text}%'
       ORDER BY ${order} LIMIT ${NoteStore.pageSize}`);
  }

  add(title: string, body = ''): unknown[] {
    return this.rows('INSERT INTO notes (title, body) VALUES (?, ?) RETURNING id', title, body);
  }
}
