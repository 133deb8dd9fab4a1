// The little of WebDriver that the tests in Firefox and WebKitGTK need. Playwright drives only its own builds of them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { expect } from "@playwright/test";
import { serve } from "./server.js";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const CONTROL = "\uE009";
const PATIENCE = { timeout: 60_000 };

class Session {
  constructor(call, { sessionId, capabilities }) {
    this.call = (path, ...rest) => call(`/session/${sessionId}${path}`, ...rest);
    this.version = capabilities.browserVersion;
  }

  async goto(url) {
    await this.call("/url", { url: "about:blank" });
    await this.call("/url", { url });
  }

  /** Runs a function, which may be async, in the page. */
  evaluate(work, ...args) {
    return this.call("/execute/sync", { script: `return (${work})(...arguments)`, args });
  }

  poll(work, ...args) {
    return expect.poll(() => this.evaluate(work, ...args), PATIENCE);
  }

  text(selector) {
    return this.poll((css) => document.querySelector(css)?.textContent ?? "", selector);
  }

  async find(value, using = "css selector") {
    let found;
    await expect(async () => {
      found = await this.call("/element", { using, value });
    }).toPass(PATIENCE);
    return found;
  }

  async click(label) {
    const button = await this.find(`(//button[normalize-space()="${label}"])[last()]`, "xpath");
    await this.call(`/element/${button[ELEMENT]}/click`, {});
  }

  async type(selector, text) {
    await this.call(`/element/${(await this.find(selector))[ELEMENT]}/value`, { text });
  }

  /** Across the middle of an element, by pixels from its centre. */
  async drag(selector, from, to) {
    const origin = await this.find(selector);
    const move = (x) => ({ type: "pointerMove", origin, x, y: 0, duration: 50 });
    const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
    const actions = [move(from), down, move((from + to) >> 1), move(to), up];
    await this.call("/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  /** What Ctrl + V gives. */
  async clipboard() {
    await this.evaluate(() =>
      document.body.prepend(Object.assign(document.createElement("textarea"), { id: "pasted" })),
    );
    await this.type("#pasted", `${CONTROL}v`);
    await this.poll(() => document.getElementById("pasted").value).not.toBe("");
    return this.evaluate(() => {
      const field = document.getElementById("pasted");
      field.remove();
      return field.value;
    });
  }
}

export async function withBrowser({ driver: [program, ...words], capabilities }, use) {
  const { origin, close } = await serve({});
  close();
  const driver = spawn(program, [...words, `--port=${new URL(origin).port}`], {
    stdio: "ignore",
    detached: true,
  });
  const call = async (path, body, method = "POST") => {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(origin + path, { method, body: JSON.stringify(body), headers });
    const { value } = await response.json();
    return response.ok ? value : assert.fail(`${path}: ${value.error}: ${value.message}`);
  };
  try {
    await expect(() => fetch(`${origin}/status`)).toPass(PATIENCE);
    const opened = await call("/session", { capabilities: { alwaysMatch: capabilities } });
    const session = new Session(call, opened);
    await use(session);
    await session.call("", undefined, "DELETE");
  } finally {
    process.kill(-driver.pid);
  }
}
