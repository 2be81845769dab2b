// Serves the built site from a folder of localhost, and opens it in headless Chromium.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import sirv from "sirv";

export const SITE =
  process.env.PATDB_SITE ?? fileURLToPath(new URL("../../../target/site", import.meta.url));
const FOLDER = "/some/folder";

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const found = process.env.PATDB_CHROMIUM ?? paths.find((path) => existsSync(path));
  if (!found)
    throw new Error("there is no Chromium on the path: install it, or set PATDB_CHROMIUM");
  return found;
}

export async function start() {
  const files = sirv(SITE, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(FOLDER)) return response.writeHead(404).end();
    request.url = request.url.slice(FOLDER.length);
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const home = `http://127.0.0.1:${server.address().port}${FOLDER}/`;
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-quic"],
  });

  /** A first visit. `page.faults` gathers errors, and requests for anything but the site's files. */
  async function visit(fields = {}, options = {}) {
    const page = await (await browser.newContext(options)).newPage();
    page.faults = [];
    page.on("pageerror", (error) => page.faults.push(error));
    page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
    page.on(
      "request",
      (request) =>
        request.url().startsWith(home) ||
        /^(data|blob):/.test(request.url()) ||
        page.faults.push(request.url()),
    );
    await page.goto(`${home}#${new URLSearchParams(fields)}`);
    return page;
  }

  async function close() {
    await browser.close();
    server.close();
  }
  return { visit, close };
}
