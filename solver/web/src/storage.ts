// Tables in the browser's storage. Where that is refused or full, the page says so and works on.

import type { TableDescription } from "./protocol.js";

/** Descriptions are kept apart from the bytes, so that listing them reads little. */
const STORES = ["descriptions", "bytes"] as const;

/** Sends a `change`, and a `message` for the user. */
export const events = new EventTarget();

let database: Promise<IDBDatabase> | undefined;

function open(): Promise<IDBDatabase> {
  return (database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("patdb");
    request.onupgradeneeded = () =>
      STORES.forEach((name) => request.result.createObjectStore(name));
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("no reason is given"));
  }));
}

/** The result of the request that `use` returns, once all that it did is committed. */
async function transact(
  mode: IDBTransactionMode,
  use: (descriptions: IDBObjectStore, bytes: IDBObjectStore) => IDBRequest,
): Promise<unknown> {
  try {
    const transaction = (await open()).transaction(STORES, mode);
    const request = use(transaction.objectStore(STORES[0]), transaction.objectStore(STORES[1]));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("no reason is given"));
    });
    if (mode === "readwrite") events.dispatchEvent(new Event("change"));
    return request.result;
  } catch (error) {
    tell(
      `The browser's storage cannot be used, so tables may have to be built again: ${String(error)}`,
    );
  }
}

export function tell(data: string): void {
  events.dispatchEvent(new MessageEvent("message", { data }));
}

export async function list(): Promise<TableDescription[]> {
  return ((await transact("readonly", (descriptions) => descriptions.getAll())) ??
    []) as TableDescription[];
}

/** Whatever else is found under the key reads as no bytes, which the library takes for damage. */
export async function read(key: string): Promise<Uint8Array> {
  const found = await transact("readonly", (_, bytes) => bytes.get(key));
  return new Uint8Array(found instanceof Blob ? await found.arrayBuffer().catch(() => []) : []);
}

export async function keep(description: TableDescription, table: Uint8Array): Promise<void> {
  await transact("readwrite", (descriptions, bytes) => {
    bytes.put(new Blob([table as Uint8Array<ArrayBuffer>]), description.key);
    return descriptions.put(description, description.key);
  });
}

export async function remove(key: string, why?: string): Promise<void> {
  await transact("readwrite", (descriptions, bytes) => {
    bytes.delete(key);
    return descriptions.delete(key);
  });
  if (why) tell(why);
}
