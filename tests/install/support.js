// A folder that knows nothing of this checkout, and the packages that `./run package` made.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import path from "node:path";
import { root } from "../browser/harness.js";
import { scratch } from "../browser/suite.js";

export const away = scratch();

// Compiled dependencies are kept between runs, and the same files make the same commit.
const env = {
  ...process.env,
  CARGO_TARGET_DIR: path.join(root, "target"),
  STRUCTURIZER_WASM_TARGET_DIR: path.join(root, "target/install/wasm"),
  GIT_AUTHOR_DATE: "2020-01-01T00:00Z",
  GIT_COMMITTER_DATE: "2020-01-01T00:00Z",
};

export const run = (command, args, cwd = away) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8" });

export function built(ending) {
  const packages = path.join(root, "target/packages");
  return path.join(
    packages,
    readdirSync(packages).find((name) => name.endsWith(ending)),
  );
}
