// Writes site/notices.txt, from the Go modules that are linked into the page and the npm packages that are bundled.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { format, goParts, heading, part, root } from "./parts.mjs";

const bundled = new Set();

/** An esbuild plugin that notes the folder of each package that a bundle reads. */
export const recordBundled = {
  name: "record-bundled",
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      for (const input of Object.keys(metafile?.inputs ?? {})) {
        const [folder] = input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/) ?? [];
        if (folder) bundled.add(resolve(folder));
      }
    });
  },
};

const read = (...path) => readFileSync(join(...path), "utf8");

export function writePageNotices() {
  const packages = [...bundled].sort().map((folder) => {
    const { name, version } = JSON.parse(read(folder, "package.json"));
    return part(`${name} ${version}`, folder);
  });
  const parts = [...goParts(["./wasm/..."], { GOOS: "js", GOARCH: "wasm" }), ...packages];
  const own = `${heading("Rollscope")}\n${read(root, "LICENSE")}\n`;
  const credits = `${heading("Figures and data from other projects")}\n${read(root, "web/notices/credits.txt")}\n`;
  writeFileSync(join(root, "site/notices.txt"), own + credits + format(parts));
}
