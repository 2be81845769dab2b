// The puzzle that is chosen, and the two engines that work on it.

import { find } from "./dom.js";
import { Engine, Stopped } from "./engine.js";
import type { Description, News, Offer, Puzzle, Requests } from "./protocol.js";

/** Work that is over sooner, in milliseconds, shows no progress. */
const DELAY = 200;

/** One engine answers at once, about states and sizes. The other does all that can last. */
const quick = new Engine();
const slow = new Engine();
let running: AbortController | undefined;
let chosen: Puzzle | undefined;

/** Asks the engine for long work, while its progress is shown. */
export type Ask = <K extends keyof Requests>(
  kind: K,
  request: Requests[K][0],
  onNews?: (news: News) => void,
) => Promise<Requests[K][1]>;

export class Session {
  /** The heuristics that the user has built, the latest last. */
  built: Offer[] = [];
  onBuilt: () => void = () => undefined;

  private constructor(
    private readonly puzzle: Puzzle,
    readonly description: Description,
  ) {}

  static async open(puzzle: Puzzle): Promise<Session> {
    stop();
    chosen = puzzle;
    const session = new Session(puzzle, await quick.ask(puzzle, "describe", {}));
    try {
      const specs = JSON.parse(localStorage.getItem(session.key) ?? "[]") as string[];
      session.built = await Promise.all(specs.map((spec) => session.ask("measure", { spec })));
    } catch {
      // Without them, the user only has to build a table again in order to compare it.
    }
    return session;
  }

  /** Whether its puzzle is still the one that is chosen. */
  get isCurrent(): boolean {
    return chosen === this.puzzle;
  }

  /** The library's ladder of heuristics, and then the user's own, as far as the memory allows. */
  get offers(): Offer[] {
    const ladder = this.description.heuristics;
    const own = this.built.filter(({ spec }) => !ladder.some((offer) => offer.spec === spec));
    return [...ladder, ...own].filter(({ fits }) => fits);
  }

  remember(offer: Offer): void {
    this.built = [...this.built.filter(({ spec }) => spec !== offer.spec).slice(-3), offer];
    this.onBuilt();
    try {
      localStorage.setItem(this.key, JSON.stringify(this.built.map(({ spec }) => spec)));
    } catch {
      // The tables' own storage has told the user already.
    }
  }

  /** Asks something that takes a moment. */
  ask<K extends keyof Requests>(kind: K, request: Requests[K][0]): Promise<Requests[K][1]> {
    return quick.ask(this.puzzle, kind, request);
  }

  /** Does long work in place of any that is running. Returns whether it ended well; a refusal goes to `message`. */
  async run(
    title: string,
    message: HTMLElement,
    work: (ask: Ask) => Promise<void>,
  ): Promise<boolean> {
    stop();
    const { signal } = (running = new AbortController());
    const [bar, meter] = [find("progress"), find<HTMLProgressElement>("meter")];
    const show = (doing: string | null, fraction: number | null): void => {
      find("doing").textContent = doing ?? title;
      if (fraction === null) meter.removeAttribute("value");
      else meter.value = fraction;
    };
    const ask: Ask = (kind, request, onNews) => {
      signal.throwIfAborted();
      return slow.ask(this.puzzle, kind, request, (news) =>
        news.kind === "progress" ? show(news.doing, news.fraction) : onNews?.(news),
      );
    };
    show(title, null);
    message.textContent = "";
    const timer = setTimeout(() => (bar.hidden = signal.aborted), DELAY);
    try {
      await slow.loadTables(this.description.name, signal);
      await work(ask);
      return true;
    } catch (error) {
      if (!(error instanceof Stopped)) message.textContent = (error as Error).message;
      return false;
    } finally {
      clearTimeout(timer);
      if (!signal.aborted) bar.hidden = true;
    }
  }

  private get key(): string {
    return `patdb ${this.description.name}`;
  }
}

export function stop(): void {
  running?.abort(new Stopped());
  if (slow.isBusy) slow.stop();
  find("progress").hidden = true;
}

/** Makes the engine let go of its tables. It loads those that are still stored when it needs them. */
export function dropTables(): void {
  stop();
  slow.stop();
}

export function newSeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}
