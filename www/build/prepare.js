// npm runs this when it packs the package or installs it from git, and dist/ must then be built.
// It also runs after a plain install in the checkout, where nobody has asked for a build yet.
import { execSync } from "node:child_process";

const isFromGit = process.env._PACOTE_NO_PREPARE_ !== undefined;
if (isFromGit || ["pack", "publish"].includes(process.env.npm_command ?? ""))
  execSync("npm run build", { stdio: ["ignore", 2, 2] });
