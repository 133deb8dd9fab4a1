// `npm run test:browsers`: the single file, from file://, in Firefox and WebKitGTK, through WebDriver.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { serve } from "./support/server.js";
import { dist, onPath, tryApt } from "./support/tools.js";

function need(program, packages, advice) {
  if (!onPath(program) && packages.length > 0) tryApt(...packages);
  return onPath(program) ?? assert.fail(`${program} is not on the PATH. ${advice}`);
}

const BROWSERS = {
  Firefox: () => ({
    driver: [need("geckodriver", [], "conda-forge and Mozilla have it.")],
    capabilities: {
      "moz:firefoxOptions": {
        binary: onPath("firefox") ?? need("firefox-esr", ["firefox-esr"], "Install Firefox."),
        args: ["-headless"],
      },
    },
  }),
  WebKitGTK: () => ({
    driver: [
      need("xvfb-run", ["xvfb", "xauth"], "Install xvfb."),
      "-a",
      need("WebKitWebDriver", ["webkit2gtk-driver"], "Install webkit2gtk-driver."),
    ],
    capabilities: {},
  }),
};

/** Runs in the page. */
async function inspect(done) {
  while (!/ready|error/.test(document.body.dataset.state))
    await new Promise((resolve) => setTimeout(resolve, 100));
  const canvas = document.querySelector(".plot canvas");
  const pixels =
    canvas?.getContext("2d").getImageData(150, 0, canvas.width - 150, canvas.height).data ?? [];
  const inked = pixels.filter((alpha, index) => index % 4 === 3 && alpha > 200).length;
  done({
    text: document.querySelector("main, [role=alert]").textContent,
    inked,
    report: await window.highwater.report().catch(String),
  });
}

async function smokeTest(name, { driver: [program, ...words], capabilities }) {
  const probe = await serve({});
  probe.close();
  const driver = spawn(program, [...words, `--port=${new URL(probe.origin).port}`], {
    stdio: "ignore",
    detached: true,
  });
  const call = async (path, body, method = "POST") => {
    const response = await fetch(probe.origin + path, {
      method,
      body: JSON.stringify(body),
      headers: { "Content-Type": "application/json" },
    });
    const { value } = await response.json();
    return response.ok ? value : assert.fail(`${name}: ${JSON.stringify(value)}`);
  };
  try {
    for (
      let tries = 0;
      tries < 100 && !(await fetch(`${probe.origin}/status`).catch(() => false));
      tries++
    )
      await pause(100);
    const session = await call("/session", { capabilities: { alwaysMatch: capabilities } });
    const inSession = (path, ...rest) => call(`/session/${session.sessionId}${path}`, ...rest);
    for (const [format, words] of [
      ["gstreamer-memory", /35 SystemMemory blocks/],
      ["ctf", /never freed/],
      ["chrome-json", /Dump explorer|keeps/],
    ]) {
      await inSession("/url", { url: "about:blank" });
      await inSession("/url", {
        url: `${pathToFileURL(join(dist, "highwater.html"))}#example=${format}`,
      });
      const { text, inked, report } = await inSession("/execute/async", {
        script: `(${inspect})(arguments[0])`,
        args: [],
      });
      assert.match(text, words);
      assert.equal(report.traces[0].format, format);
      assert.ok(inked > 300, `${name} drew ${inked} pixels of ${format}`);
    }
    await inSession("", undefined, "DELETE");
    console.log(`${name} ${session.capabilities.browserVersion}: passed`);
  } finally {
    process.kill(-driver.pid);
  }
}

for (const [name, find] of Object.entries(BROWSERS)) await smokeTest(name, find());
