/** Crush's SQLite database, read and never written. */
import { pathToFileURL } from "node:url";
import Sqlite from "libsql";
import { attempt, statOf } from "../files.ts";

export interface SessionRow {
  readonly id: string;
  readonly parent: string | null;
  readonly cost: number;
  /** These two are of the latest step, not totals. */
  readonly prompt: number;
  readonly completion: number;
}

export interface AnswerRow {
  readonly position: number;
  readonly model: string | null;
  /** Null until the answer has finished. */
  readonly reason: string | null;
  readonly text: string | null;
}

const FINISH = `select json_extract(value, '$.data') from json_each(iif(json_valid(parts), parts, '[]'))
  where type = 'object' and json_extract(value, '$.type') = 'finish'`;

export class CrushStore {
  private readonly path: string;
  private open: { readonly database: Sqlite.Database; readonly inode: number } | undefined;
  private readonly statements = new Map<string, Sqlite.Statement>();
  private version: unknown;

  constructor(path: string) {
    this.path = path;
  }

  /** Nothing if the database is missing, busy or not yet laid out. */
  private query<T>(sql: string, ...values: unknown[]): T[] | undefined {
    return attempt(() => {
      const statement = this.statements.get(sql) ?? this.open?.database.prepare(sql);
      if (statement) this.statements.set(sql, statement);
      return statement?.all(values) as T[] | undefined;
    });
  }

  /** Every session, if the database has changed since they were last returned. */
  changedSessions(): SessionRow[] | undefined {
    const inode = statOf(this.path)?.ino;
    if (inode !== this.open?.inode) this.close();
    if (inode === undefined) return undefined;
    this.open ??= attempt(() => ({ database: new Sqlite(`${pathToFileURL(this.path)}?mode=ro`), inode }));
    const version = this.query<{ data_version: number }>("pragma data_version")?.[0]?.data_version;
    if (version === this.version) return undefined;
    const sessions = this.query<SessionRow>(
      `select id, nullif(parent_session_id, '') as parent, cost, prompt_tokens as prompt, completion_tokens as completion
       from sessions order by rowid`,
    );
    if (sessions) this.version = version;
    return sessions;
  }

  /** The position of the newest message, which tells later ones from it better than times in seconds do. */
  lastMessage(beforeSeconds?: number): number {
    const sql = "select max(rowid) as last from messages";
    const rows =
      beforeSeconds === undefined
        ? this.query<{ last: number | null }>(sql)
        : this.query<{ last: number | null }>(`${sql} where created_at < ?`, beforeSeconds);
    return rows?.[0]?.last ?? 0;
  }

  sessionsSince(seconds: number): Set<string> {
    return new Set(
      this.query<{ id: string }>("select id from sessions where created_at >= ?", seconds)?.map(({ id }) => id),
    );
  }

  /** Makes the next `changedSessions` return them all again. */
  rewind(): void {
    this.version = undefined;
  }

  sessionsWithMessages(after: number): Set<string> {
    const rows = this.query<{ id: string }>("select distinct session_id as id from messages where rowid > ?", after);
    return new Set(rows?.map(({ id }) => id));
  }

  /** Whether the session was given this prompt after message `after`; nothing if it was given none. */
  wasAsked(session: string, prompt: string, after: number): boolean | undefined {
    const rows = this.query<{ asked: number }>(
      `select exists (select 1 from json_tree(iif(json_valid(parts), parts, '[]')) where instr(atom, ?)) as asked
       from messages where session_id = ? and role = 'user' and rowid > ?`,
      prompt,
      session,
      after,
    );
    return rows?.length ? rows.some(({ asked }) => asked) : undefined;
  }

  /** The model's answers in a session after message `after`, oldest first. */
  answers(session: string, after: number): AnswerRow[] {
    const sql = `select position, model, json_extract(finish, '$.reason') as reason,
        coalesce(json_extract(finish, '$.message'), '') || ': ' || coalesce(json_extract(finish, '$.details'), '') as text
      from (select rowid as position, model, (${FINISH}) as finish
            from messages where session_id = ? and role = 'assistant' and rowid > ?)
      order by position`;
    return this.query(sql, session, after) ?? [];
  }

  close(): void {
    this.statements.clear();
    this.open?.database.close();
    [this.open, this.version] = [undefined, undefined];
  }
}
