// Draws the library's squares as buttons.

import { make } from "./dom.js";
import type { Square } from "./protocol.js";

/** What touching a square does. */
export interface Use {
  applies: (square: Square) => boolean;
  /** `isReversed` says that Shift was held. */
  act: (square: Square, isReversed: boolean) => void;
  describe: (square: Square) => string;
  /** For squares that are switches. The arrow keys then go from one to the next, as for `isWalked`. */
  isPressed?: (square: Square) => boolean;
  isWalked?: boolean;
}

const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

export class Board {
  private buttons = new Map<string, HTMLButtonElement>();
  private squares = new Map<HTMLButtonElement, Square>();

  constructor(private readonly element: HTMLElement) {}

  clear(): void {
    this.buttons.clear();
    this.element.replaceChildren();
  }

  draw(squares: Square[], use: Use): void {
    const extent = (axis: "x" | "y"): string =>
      String(1 + Math.max(...squares.map((square) => square[axis])));
    this.element.style.setProperty("--columns", extent("x"));
    this.element.style.setProperty("--rows", extent("y"));
    // Where every piece is one square, its button follows it, and so slides.
    const keys = squares.map((square) => square.piece ?? square.label);
    const follows = new Set(keys).size === keys.length;
    this.squares.clear();
    squares.forEach((square, place) => {
      const button = this.button((follows && keys[place]) || `#${place}`);
      this.squares.set(button, square);
      this.dress(button, square, use);
      const rank = (axis: "x" | "y"): number =>
        new Set(squares.map((it) => it[axis]).filter((at) => at <= square[axis])).size;
      button.ariaLabel = `${use.describe(square)}, row ${rank("y")}, column ${rank("x")}`;
    });
    // The board is one stop for the Tab key.
    const usable = [...this.squares.keys()].filter((button) => !button.disabled);
    const current = usable.find((button) => button === document.activeElement) ?? usable[0];
    for (const button of this.squares.keys())
      button.tabIndex = use.isWalked && button === current ? 0 : -1;
  }

  private button(key: string): HTMLButtonElement {
    const button =
      this.buttons.get(key) ?? this.element.appendChild(make("button", { type: "button" }));
    this.buttons.set(key, button);
    return button;
  }

  private dress(button: HTMLButtonElement, square: Square, use: Use): void {
    if (
      button.textContent &&
      button.textContent !== square.label &&
      !matchMedia("(prefers-reduced-motion)").matches
    ) {
      button.animate({ scale: [0.7, 1] }, 220);
    }
    button.textContent = square.label;
    button.className = square.fill ? (square.marked ? "square marked" : "square") : "square handle";
    button.style.setProperty("--x", String(square.x));
    button.style.setProperty("--y", String(square.y));
    button.style.setProperty("--fill", square.fill);
    button.disabled = !use.applies(square);
    button.ariaPressed = use.isPressed && !button.disabled ? String(use.isPressed(square)) : null;
    button.onclick = (event) => use.act(square, event.shiftKey);
    button.onkeydown = use.isWalked ? (event) => this.walk(button, square, event) : null;
  }

  /** Moves the focus to the nearest square in an arrow's direction. */
  private walk(from: HTMLButtonElement, { x, y }: Square, event: KeyboardEvent): void {
    const [right, down] = ARROWS[event.key] ?? [0, 0];
    const ahead = (to: Square): number => (to.x - x) * right + (to.y - y) * down;
    const aside = (to: Square): number => Math.abs((to.x - x) * down + (to.y - y) * right);
    const choices = [...this.squares].filter(([button, to]) => !button.disabled && ahead(to) > 0);
    const [nearest] = choices.sort(
      ([, a], [, b]) => ahead(a) + 4 * aside(a) - ahead(b) - 4 * aside(b),
    );
    if (!nearest) return;
    event.preventDefault();
    [from.tabIndex, nearest[0].tabIndex] = [-1, 0];
    nearest[0].focus();
  }
}
