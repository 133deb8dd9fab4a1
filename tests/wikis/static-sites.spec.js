import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { LEAK } from "../support/test.js";
import { dist, pythonWith } from "../support/tools.js";
import { expectVerdict, recipe, test, write } from "./support.js";

function projectWith(assets, files) {
  const project = test.info().outputPath("project");
  cpSync(dist, join(project, assets, "highwater"), { recursive: true });
  cpSync(LEAK, join(project, assets, "traces/mem.csv"));
  for (const [name, text] of Object.entries(files)) write(join(project, name), text);
  return project;
}

test("Sphinx shows a trace", async ({ page, startServer }) => {
  const [settings, source] = recipe("Sphinx");
  const project = projectWith("_static", {
    "conf.py": settings,
    "index.rst": `Soak test\n=========\n\n${source}`,
  });
  execFileSync(pythonWith("sphinx>=7"), ["-m", "sphinx", "-q", ".", "site"], { cwd: project });
  const { origin } = await startServer({ "/manual/": join(project, "site") });
  await page.goto(`${origin}/manual/`);
  await expectVerdict(page);
});

test("MkDocs shows a trace", async ({ page, startServer }) => {
  const [settings, source] = recipe("MkDocs");
  const project = projectWith("docs", {
    // The default theme would fetch its highlighter from another host.
    "mkdocs.yml": `site_name: Team wiki\ntheme: {name: mkdocs, highlightjs: false}\n${settings}`,
    "docs/soak.md": `# Soak test\n\n${source}`,
  });
  execFileSync(pythonWith("mkdocs~=1.6"), ["-m", "mkdocs", "build", "--quiet"], { cwd: project });
  const { origin } = await startServer({ "/wiki/": join(project, "site") });
  await page.goto(`${origin}/wiki/soak/`);
  await expectVerdict(page);
});
