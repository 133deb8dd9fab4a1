import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, LEAK } from "../support/test.js";
import { expectVerdict, install, PASSWORD, recipe, test, write } from "./support.js";

/** Debian spreads it over the system. This is a copy in the makers' layout, which the recipe names. */
function copyDokuWiki(home) {
  const copy = (from, to) => execFileSync("cp", ["--recursive", "--dereference", from, to]);
  copy("/usr/share/dokuwiki", home);
  copy("/etc/dokuwiki", join(home, "conf"));
  copy("/var/lib/dokuwiki/data", join(home, "data"));
  rmSync(join(home, "inc/preload.php"));
  const settings = `$conf['useacl'] = 1; $conf['savedir'] = '${home}/data'; $conf['updatecheck'] = 0;`;
  write(join(home, "conf/local.php"), `<?php ${settings}`);
  const hash = createHash("sha1").update(PASSWORD).digest("hex");
  write(join(home, "conf/users.auth.php"), `reader:${hash}:Reader:reader@example.com:user\n`);
}

test("DokuWiki shows a trace that needs the reader's login", async ({ page, php }) => {
  install("dokuwiki");
  const [types, siteScript, privacy, wikitext] = recipe("DokuWiki");
  const home = join(php.folder, "wiki");
  copyDokuWiki(home);
  write(join(home, "conf/mime.local.conf"), types);
  write(join(home, "conf/userscript.js"), siteScript);
  write(join(home, "conf/acl.auth.php"), `* @ALL 1\n${privacy}`);
  write(join(home, "data/pages/soak.txt"), `====== Soak test ======\n${wikitext}`);
  await php.start();

  const visit = (query) => page.goto(`${php.origin}/wiki/doku.php?${query}`);
  await visit("id=soak");
  await expect(page.locator("div.highwater").getByRole("alert")).toContainText("wants a login");
  await expect(page.getByRole("link", { name: "mem.csv" })).toBeVisible();

  await visit("id=soak&do=login");
  await page.locator("[name=u]").fill("reader");
  await page.locator("[name=p]").fill(PASSWORD);
  await page.locator("#dw__login").getByRole("button", { name: "Log In" }).click();
  await visit("id=soak&do=media&ns=traces&tab_files=upload");
  const file = { name: "mem.csv", mimeType: "text/csv", buffer: readFileSync(LEAK) };
  await page.locator("#mediamanager__uploader input[type=file]").setInputFiles(file);
  await page.locator("#mediamanager__upload_button").click();
  await expect(page.locator(".qq-upload-success")).toBeVisible();

  await visit("id=soak");
  const viewer = await expectVerdict(page);
  await expect(viewer.frame.locator("h1")).toHaveText("mem.csv");
});
