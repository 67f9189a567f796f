import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../support/cli.ts";
import { until } from "../support/processes.ts";
import { startMeter } from "./support.ts";

/** Writes as Crush does. */
function crush(folder) {
  mkdirSync(folder, { recursive: true });
  const db = new Sqlite(join(folder, "crush.db"));
  onTestFinished(() => void db.close());
  db.exec(`pragma journal_mode = wal; pragma synchronous = off;
    create table sessions (id text primary key, parent_session_id text, prompt_tokens integer default 0,
      completion_tokens integer default 0, cost real default 0, created_at integer default (unixepoch()));
    create table messages (id text primary key, session_id text, role text, parts text, model text,
      created_at integer default (unixepoch()))`);
  const say = (session, role, type, data) =>
    db
      .prepare("insert into messages values (hex(randomblob(8)), ?, ?, ?, 'gpt', unixepoch())")
      .run([session, role, JSON.stringify([{ type, data }])]);
  const ask = (id, text, parent = null) => {
    db.prepare("insert or ignore into sessions (id, parent_session_id) values (?, ?)").run([id, parent]);
    say(id, "user", "text", { text });
  };
  const finish = (id, reason, more = {}) => say(id, "assistant", "finish", { reason, ...more });
  const charge = (id, cost) => db.prepare("update sessions set cost = cost + ? where id = ?").run([cost, id]);
  const step = (id, cost, prompt = 100, completion = 10, reason = "tool_use") => {
    db.prepare("update sessions set prompt_tokens = ?, completion_tokens = ? where id = ?").run([
      prompt,
      completion,
      id,
    ]);
    charge(id, cost);
    finish(id, reason);
  };
  return { ask, finish, charge, step };
}

test("a run's cost is its session's, as it grows, in a database that appears after the start", async () => {
  const home = scratch();
  const run = await startMeter(home, { agent: "crush", prompt: 'fix "it"\n' });
  expect(existsSync(join(home, ".crush"))).toBe(false);
  const db = crush(join(home, ".crush"));
  db.ask("mine", 'fix "it"\n');
  db.step("mine", 0.1);
  await until(() => run.cost() === "0.1");
  db.step("mine", 0.2, 150, 20, "end_turn");
  expect(await run.end()).toMatchObject({ usd: "0.3", source: "recorded", input: 150, cacheRead: 100, output: 30 });
  expect(run.turns).toEqual([true, false]);
});

test("runs that share a database, and a person's session in it, are told apart", async () => {
  const home = scratch();
  const db = crush(join(home, ".crush"));
  db.ask("resumed", "earlier");
  db.step("resumed", 100);
  const runs = await Promise.all(
    ["same", "same", "again"].map((prompt) => startMeter(home, { agent: "crush", prompt })),
  );
  for (const [id, prompt, cost] of [
    ["person", "hello", 50],
    ["a", "same", 1],
    ["b", "same", 2],
    ["resumed", "again", 4],
  ]) {
    db.ask(id, prompt);
    db.step(id, cost);
  }
  const costs = [];
  for (const run of runs) costs.push((await run.end()).usd);
  expect(costs).toEqual(["1", "2", "4"]);
});

test("a resident takes what no one-shot does, from the folder that its flags name", async () => {
  const home = scratch();
  const db = crush(join(home, "data"));
  const resident = await startMeter(home, { agent: "crush", args: ["--data-dir=data"] });
  const oneShot = await startMeter(home, { agent: "crush", args: ["run", "-D", "data", "task"] });
  for (const [id, cost] of [
    ["task", 1],
    ["x", 2],
    ["y", 4],
  ]) {
    db.ask(id, id);
    db.step(id, cost);
  }
  await until(() => resident.cost() === "6");
  expect((await oneShot.end()).usd).toBe("1");
  db.step("y", 8);
  expect((await resident.end()).usd).toBe("14");
});

test("a child's cost counts once, whether it is running, has succeeded or has failed", async () => {
  const home = scratch();
  const db = crush(join(home, ".crush"));
  const run = await startMeter(home, { agent: "crush", prompt: "go" });
  db.ask("root", "go");
  db.step("root", 1);
  db.ask("good", "sub", "root");
  db.step("good", 2);
  await until(() => run.cost() === "3");
  db.finish("good", "end_turn");
  db.charge("root", 2);
  db.ask("bad", "sub", "root");
  db.step("bad", 4, 1, 1, "error");
  expect((await run.end()).usd).toBe("7");
});

test("each failed answer is a mark, and a flat-rate model is priced", async () => {
  const home = scratch();
  const db = crush(join(home, ".crush"));
  const refuse = () => db.finish("s", "error", { message: "Payment Required", details: "You're out of credits" });
  db.ask("s", "earlier");
  refuse();
  const run = await startMeter(home, { agent: "crush" });
  db.step("s", 0);
  for (let count = 0; count < 3; count++) refuse();
  expect(await run.end()).toMatchObject({ usd: "0.0002", source: "priced" });
  expect(run.marks).toEqual(["success", "quota", "quota", "quota"]);
});

function project(files) {
  const home = scratch();
  for (const [name, text] of Object.entries({ "repo/.git/HEAD": "", "repo/app/README": "", ...files })) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  return home;
}

const setting = (data_directory) => JSON.stringify({ options: { data_directory } });

test.each([
  [
    "a crushrc",
    { "repo/app/crushrc": "option data-directory 'my data'\r\n", "repo/app/crush.json": setting("no") },
    "repo/app/my data",
  ],
  ["a parent's .crushrc", { "repo/.crushrc": '# option data-directory no\noption data-directory "$HOME/d"' }, "d"],
  [
    "a parent's crush.json",
    { "repo/crush.json": setting("d"), ".config/crush/crush.json": setting("no") },
    "repo/app/d",
  ],
  ["the global crush.json", { ".config/crush/crush.json": setting("d") }, "repo/app/d"],
  ["the global crushrc", { ".config/crush/crushrc": "option data-directory ~/d" }, "d"],
  ["nothing inside the repository", { "crush.json": setting("no"), "repo/.crush/init": "" }, "repo/.crush"],
])("the data folder is found where %s sets it", async (_, files, folder) => {
  const home = project(files);
  const run = await startMeter(home, { agent: "crush", prompt: "go", cwd: join(home, "repo/app") });
  const db = crush(join(home, folder));
  db.ask("mine", "go");
  db.step("mine", 10);
  expect((await run.end()).usd).toBe("10");
});

test("a data folder that a crushrc computes is found in Crush's list of projects", async () => {
  const home = project({ "repo/crushrc": 'option data-directory "$(pick-folder)"', ".local/share/crush/x": "" });
  const [path, data_dir] = [join(home, "repo/app"), join(home, "picked")];
  const run = await startMeter(home, { agent: "crush", prompt: "go", cwd: path });
  const db = crush(data_dir);
  db.ask("mine", "go");
  db.step("mine", 10);
  const projects = [{ path, data_dir, last_accessed: new Date().toISOString() }];
  writeFileSync(join(home, ".local/share/crush/projects.json"), JSON.stringify({ projects }));
  await until(() => run.cost() === "10");
});

test("a file that is no database gives no usage", async () => {
  const home = scratch({ ".crush/crush.db": "" });
  writeFileSync(join(home, ".crush/crush.db"), "not a database".repeat(100));
  expect(await await (await startMeter(home, { agent: "crush" })).end()).toMatchObject({ usd: "0", source: "unknown" });
});

test("a resident's quota errors on standard error are marks, and a one-shot's wait for its exit", async () => {
  const printed = Buffer.from("starting\nPayment Required: You're out of credits\n".repeat(3));
  const [resident, oneShot] = await Promise.all(
    [undefined, "go"].map((prompt) => startMeter(scratch(), { agent: "crush", prompt })),
  );
  for (const run of [resident, oneShot]) run.meter.writeError(printed);
  expect([resident.marks, oneShot.marks]).toEqual([["quota", "quota", "quota"], []]);
});
