import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commandReport, expect, fixture, LEAK, test } from "../support/test.js";
import { root } from "../support/tools.js";

test("the npm package, installed elsewhere, has types and analyses a trace", async ({
  page,
  startServer,
}) => {
  const project = test.info().outputPath("project");
  mkdirSync(project, { recursive: true });
  const run = (program, words, cwd) =>
    execFileSync(program, words, { cwd, encoding: "utf8" }).trim();
  const packed = run(
    "npm",
    ["pack", "--silent", "--ignore-scripts", "--pack-destination", project],
    root,
  )
    .split("\n")
    .at(-1);
  writeFileSync(join(project, "package.json"), '{ "name": "consumer", "type": "module" }');
  run("npm", ["install", "--offline", "--silent", `./${packed}`], project);

  const use =
    'import type { Report } from "highwater";\nexport const report: Promise<Report> = document.createElement("highwater-viewer").report();';
  writeFileSync(join(project, "use.ts"), use);
  writeFileSync(
    join(project, "tsconfig.json"),
    '{ "compilerOptions": { "strict": true, "noEmit": true, "module": "preserve", "types": [] } }',
  );
  run(join(root, "node_modules/.bin/tsc"), ["-p", "."], project);

  const html =
    '<script src="/node_modules/highwater/dist/highwater-viewer.js"></script><highwater-viewer src="/traces/gstreamer-memory/leak.csv">';
  const site = await startServer({ "/page": html, "/traces/": fixture(""), "/": project });
  await page.goto(`${site.origin}/page`);
  expect(await page.locator("highwater-viewer").evaluate((element) => element.report())).toEqual(
    commandReport(LEAK),
  );
});
