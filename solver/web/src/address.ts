// The page's address, which holds all that a link must reproduce.

export function read(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

/** An empty value removes its field. */
export function write(fields: Record<string, string>): void {
  const all = read();
  for (const [name, value] of Object.entries(fields)) {
    if (value) all.set(name, value);
    else all.delete(name);
  }
  history.replaceState(null, "", `#${all.toString()}`);
}
