// Finds the licences of what a build is made from. A part is {name, text}. One with no licence file fails the build.
import { isUtf8 } from "node:buffer";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const go = (args, env) =>
  execFileSync("go", args, { cwd: root, encoding: "utf8", env: { ...process.env, ...env } }).trim();

const LEGAL = /^(licen[cs]e|copying|copyright|notice|patents|ofl)([-_.].*)?$/i;
const LEGAL_FOLDERS = ["licenses", "THIRD_PARTY_LICENSES"];
const SOURCE = /\.(go|[cm]?js|ts)$/;

/** FreeType may be used under its own licence or the GPL. Rollscope takes the first, so the second's text is left out. */
const NOT_CHOSEN = "gpl.txt";

function legalFiles(folder) {
  const files = (dir, wanted) =>
    (existsSync(dir) ? readdirSync(dir, { withFileTypes: true }) : [])
      .filter((entry) => entry.isFile() && wanted(entry.name))
      .map(({ name }) => join(dir, name));
  return [
    ...files(folder, (name) => LEGAL.test(name) && !SOURCE.test(name)),
    ...LEGAL_FOLDERS.flatMap((below) => files(join(folder, below), (name) => name !== NOT_CHOSEN)),
  ];
}

const decode = (bytes) => bytes.toString(isUtf8(bytes) ? "utf8" : "latin1"); // FreeType's is Latin-1

/** The part that lies in top, with the licences there and on the way down to each folder that is used. */
export function part(name, top, used = []) {
  const folders = new Set([top]);
  for (let folder of used) for (; folder.length > top.length; folder = dirname(folder)) folders.add(folder);
  const files = [...folders].flatMap(legalFiles).sort();
  if (files.length === 0) throw new Error(`${name} has no licence file in ${top}`);
  const texts = files.map((file) => `[${relative(top, file)}]\n\n${decode(readFileSync(file)).trimEnd()}`);
  return { name, text: texts.join("\n\n").replaceAll("\r", "") };
}

/** Go itself, and each module that is linked into the given packages. */
export function goParts(packages, env = {}) {
  const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}";
  const modules = new Map();
  for (const line of go(["list", "-deps", "-f", format, ...packages], env).split("\n")) {
    const [name, top, folder] = line.split("\t");
    if (name) modules.set(name, { top, used: [...(modules.get(name)?.used ?? []), folder] });
  }
  const linked = [...modules.keys()].sort().map((name) => part(name, modules.get(name).top, modules.get(name).used));
  // Some distributions move Go's own licence out of its folder, so its text is kept here.
  const runtime = readFileSync(join(root, "web/notices/go.txt"), "utf8").trimEnd();
  return [{ name: `Go's runtime and standard library, ${go(["env", "GOVERSION"])}`, text: runtime }, ...linked];
}

const RULE = "=".repeat(100);

export const heading = (name) => `${RULE}\n${name}\n${RULE}\n`;

/** Gives each text once, under the names of all the parts that have it. */
export function format(parts) {
  const names = new Map();
  for (const { name, text } of parts) names.set(text, [...(names.get(text) ?? []), name]);
  return [...names].map(([text, all]) => `${heading(all.join("\n"))}\n${text}\n\n`).join("");
}
