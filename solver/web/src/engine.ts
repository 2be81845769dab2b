// The page's end of a worker.

import type { FromWorker, News, Puzzle, Requests, ToWorker } from "./protocol.js";
import * as storage from "./storage.js";

/** What a request fails with when its engine is stopped. */
export class Stopped extends Error {}

interface Pending {
  resolve: (reply: unknown) => void;
  reject: (error: Error) => void;
  onNews?: (news: News) => void;
  spec?: string;
}

// Not every host gives the file the type that compiling it as it arrives would need.
const compiled = fetch(new URL("patdb_bg.wasm", import.meta.url)).then(async (response) => {
  if (!response.ok) throw new Error(`cannot load the library: ${response.statusText}`);
  return WebAssembly.compile(await response.arrayBuffer());
});

export class Engine {
  private worker?: Promise<Worker>;
  /** The worker answers in this order. */
  private pending: Pending[] = [];
  /** The keys of the stored tables that the worker has. */
  private loaded = new Set<string>();

  constructor() {
    this.start().catch(() => undefined);
  }

  ask<K extends keyof Requests>(
    puzzle: Puzzle,
    kind: K,
    request: Requests[K][0],
    onNews?: (news: News) => void,
  ): Promise<Requests[K][1]> {
    return this.send({ puzzle, request: { [kind]: request } }, onNews) as Promise<Requests[K][1]>;
  }

  /** Has the library check each stored table of a puzzle and use it. A damaged one is removed. */
  async loadTables(puzzle: string, signal: AbortSignal): Promise<void> {
    for (const { key, pattern, ...table } of await storage.list()) {
      if (table.puzzle !== puzzle || this.loaded.has(key)) continue;
      const bytes = await storage.read(key);
      signal.throwIfAborted();
      this.loaded.add(key);
      try {
        const damage = (await this.send({ table: bytes })) as string | undefined;
        if (damage)
          await storage.remove(
            key,
            `The table for ${pattern} was damaged, and is removed: ${damage}.`,
          );
      } catch (error) {
        if (error instanceof Stopped) throw error;
        storage.tell(`The table for ${pattern} is not used: ${(error as Error).message}.`);
      }
    }
  }

  /** A page has no way to interrupt a worker but to end it, and its tables with it. */
  stop(reason: Error = new Stopped()): void {
    this.worker?.then((worker) => worker.terminate()).catch(() => undefined);
    this.worker = undefined;
    this.loaded.clear();
    for (const { reject } of this.pending.splice(0)) reject(reason);
  }

  get isBusy(): boolean {
    return this.pending.length > 0;
  }

  private send(message: ToWorker, onNews?: (news: News) => void): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const request: { generate?: { spec: string } } = "request" in message ? message.request : {};
      this.pending.push({ resolve, reject, onNews, spec: request.generate?.spec });
      const transfer = "table" in message ? [message.table.buffer] : [];
      this.start().then(
        (worker) => worker.postMessage(message, transfer),
        (error: Error) => this.stop(error),
      );
    });
  }

  private start(): Promise<Worker> {
    if (this.worker) return this.worker;
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    const started = compiled.then((module) => {
      worker.postMessage({ module } satisfies ToWorker);
      return worker;
    });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) =>
      this.worker === started && this.receive(data);
    worker.onerror = () =>
      this.worker === started && this.stop(new Error("cannot start the library"));
    return (this.worker = started);
  }

  private receive(message: FromWorker): void {
    switch (message.kind) {
      case "reply":
        return this.pending.shift()?.resolve(message.reply);
      case "refusal":
        return this.pending.shift()?.reject(new Error(message.message));
      case "crash":
        return this.stop(
          new Error(`the work failed, perhaps for lack of memory (${message.message})`),
        );
      case "table":
        this.loaded.add(message.description.key);
        return void storage.keep(
          { ...message.description, spec: this.pending[0]?.spec },
          message.bytes,
        );
      default:
        this.pending[0]?.onNews?.(message);
    }
  }
}
