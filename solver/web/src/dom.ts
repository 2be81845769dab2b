// Finding and making elements. Text only ever goes in as text.

export function find<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The number in a field, unless that is empty. */
export function numberIn(id: string): number | undefined {
  const { valueAsNumber } = find<HTMLInputElement>(id);
  return Number.isNaN(valueAsNumber) ? undefined : valueAsNumber;
}

export function onSubmit(id: string, action: () => unknown): void {
  find(id).onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function duration(seconds: number): string {
  return seconds < 0.001
    ? "under 1 ms"
    : seconds < 1
      ? `${Math.round(seconds * 1000)} ms`
      : `${seconds.toFixed(1)} s`;
}
