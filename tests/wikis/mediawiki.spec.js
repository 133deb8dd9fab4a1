import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, LEAK } from "../support/test.js";
import { expectVerdict, install, PASSWORD, recipe, test } from "./support.js";

const HOME = "/var/lib/mediawiki";

test("MediaWiki shows a trace that needs the reader's login", async ({ page, php }) => {
  install("mediawiki");
  const [uploads, privacy, siteScript, template, wikitext] = recipe("MediaWiki");
  const data = test.info().outputPath("data");
  mkdirSync(data);
  symlinkSync(HOME, join(php.folder, "w"));
  const env = { MW_CONFIG_FILE: join(data, "LocalSettings.php") };
  const maintain = (script, words, input) =>
    execFileSync("php", [join(HOME, "maintenance", script), ...words], {
      env: { ...process.env, ...env },
      input,
    });
  maintain("install.php", [
    ...["--dbtype", "sqlite", "--dbpath", data, "--confpath", data, "--server", php.origin],
    ...["--scriptpath", "/w", "--pass", PASSWORD, "Team wiki", "Admin"],
  ]);
  const places = `$wgUploadDirectory = "${data}/images";\n$wgCacheDirectory = "${data}/cache";\n`;
  appendFileSync(env.MW_CONFIG_FILE, places + uploads + privacy);
  const edit = (title, text) => maintain("edit.php", ["-u", "Admin", title], text);
  edit("MediaWiki:Common.js", siteScript);
  edit("Template:Highwater", template);
  await php.start(env);

  const visit = (title) => page.goto(`${php.origin}/w/index.php?title=${title}`);
  await visit("Special:UserLogin");
  await page.locator("#wpName1").fill("Admin");
  await page.locator("#wpPassword1").fill(PASSWORD);
  await page.locator("#wpLoginAttempt").click();
  await visit("Special:Upload");
  await page.locator("#wpUploadFile").setInputFiles(LEAK);
  await page.locator("#wpDestFile").fill("Mem.csv");
  await page.locator("[name=wpUpload]").click();
  await expect(page.locator("#firstHeading")).toHaveText("File:Mem.csv");

  edit("Soak", wikitext);
  await visit("Soak");
  const viewer = await expectVerdict(page);
  await expect(viewer.frame.locator("h1, .panel h2")).toHaveText(["Nightly", /memory/]);
  const address = await page.locator("div.highwater").getAttribute("data-src");
  expect((await fetch(address)).status, "without the login").toBe(403);
});
