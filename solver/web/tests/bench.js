// Times the page for scripts/benchmark.py. It reads a list of searches, and prints the figures as JSON.

import { start } from "./browser.js";

const VISITS = 5;
const site = await start();

const median = (runs) => runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1];

/** The median of the seconds from the start of a first visit until a solution is on show. */
async function firstVisit(puzzle) {
  const visits = [];
  while (visits.length < VISITS) {
    const page = await site.visit({ puzzle });
    visits.push(
      await page.evaluate(async () => {
        const until = (id, isSo) =>
          new Promise(function look(resolve) {
            const element = document.getElementById(id);
            if (isSo(element)) resolve(element);
            else setTimeout(look, 5, resolve);
          });
        await until("main", (main) => !main.hidden);
        document.querySelector("#solve-form button").click();
        const verdict = await until("verdict", (it) => it.textContent);
        return { seconds: performance.now() / 1000, length: parseInt(verdict.textContent) };
      }),
    );
    await page.context().close();
  }
  const { seconds } = median(visits);
  return { seconds, longest: Math.max(...visits.map(({ length }) => length)) };
}

/** The median of three answers of the page's own engine, after one that builds the tables. */
async function search({ puzzle, memory, state, heuristic }) {
  const page = await site.visit();
  const answers = await page.evaluate(
    async ([puzzle, request]) => {
      const engine = new (await import("./engine.js")).Engine();
      const solve = async () => (await engine.ask(puzzle, "solve", request)).answer;
      await solve();
      return [await solve(), await solve(), await solve()];
    },
    [
      { name: puzzle, settings: { memory } },
      { state, options: { heuristic } },
    ],
  );
  await page.context().close();
  return median(answers);
}

const figures = {
  rotation: await firstVisit("rotation"),
  cube: await firstVisit("cube"),
  searches: [],
};
for (const wanted of JSON.parse(process.argv[2])) figures.searches.push(await search(wanted));
console.log(JSON.stringify(figures));
await site.close();
