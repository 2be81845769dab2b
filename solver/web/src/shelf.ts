// The list of the tables that the browser keeps.

import { find, make } from "./dom.js";
import type { TableDescription } from "./protocol.js";
import { dropTables } from "./session.js";
import * as storage from "./storage.js";

export function showShelf(): void {
  storage.events.addEventListener("change", () => void list());
  storage.events.addEventListener(
    "message",
    (event) => (find("notice").textContent = (event as MessageEvent<string>).data),
  );
  void list();
}

async function list(): Promise<void> {
  const tables = await storage.list();
  find("shelf").replaceChildren(...tables.map(entry));
  find("shelf-hint").hidden = tables.length > 0;
}

function entry({ key, puzzle, pattern, spec, size }: TableDescription): HTMLElement {
  const onclick = (): void => {
    dropTables();
    find("shelf-title").focus();
    void storage.remove(key);
  };
  const remove = make(
    "button",
    { type: "button", ariaLabel: `Remove the table for ${puzzle}, ${pattern}`, onclick },
    "Remove",
  );
  return make(
    "li",
    {},
    make("span", {}, make("b", {}, puzzle), spec ? ` ${spec}` : "", make("small", {}, pattern)),
    make("span", { className: "quiet" }, size),
    remove,
  );
}
