// Runs the library off the page's thread, one message after another.

import initialise, { call, load } from "./patdb.js";
import type { FromWorker, News, TableDescription, ToWorker } from "./protocol.js";

/** Progress is passed on no more often than this, in milliseconds, unless it tells of other work. */
const REDRAW = 50;

let ready: Promise<unknown> = Promise.resolve();
let told = { at: 0, doing: "" };

function send(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

const patdbHost = {
  report(json: string): void {
    const news = JSON.parse(json) as News;
    if (news.kind === "progress") {
      const doing = news.doing ?? told.doing;
      if (performance.now() - told.at < REDRAW && doing === told.doing) return;
      told = { at: performance.now(), doing };
    }
    send(news);
  },
  keep(json: string, bytes: Uint8Array): void {
    send({ kind: "table", description: JSON.parse(json) as TableDescription, bytes }, [
      bytes.buffer,
    ]);
  },
};
Object.assign(globalThis, { patdbHost });

onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) {
    ready = initialise({ module_or_path: data.module });
    return;
  }
  try {
    await ready;
    const reply: unknown =
      "table" in data
        ? load(data.table)
        : JSON.parse(call(JSON.stringify(data.puzzle), JSON.stringify(data.request)));
    send({ kind: "reply", reply });
  } catch (error) {
    send({ kind: typeof error === "string" ? "refusal" : "crash", message: String(error) });
  }
};
