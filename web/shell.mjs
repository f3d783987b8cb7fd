// Writes site/shell.txt, the start of every self-contained HTML file: the page's script and style, and a policy
// that admits only those. The policy is made here since a page on plain HTTP cannot compute a SHA-256.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";

const read = (name) => readFileSync(`../site/${name}`, "utf8");
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

// esbuild escapes "</script", but "<!--" can also keep an HTML parser from seeing the script's end.
const script = read("main.js").replaceAll("<!--", "\\x3C!--");
const style = read("style.css");
// The file is a copy of the page, so it carries the notices of what the page is made from.
const notices = read("notices.txt").replaceAll("-->", "-- >");
const policy = [
  "default-src 'none'",
  `script-src ${hash(script)} 'wasm-unsafe-eval' blob:`,
  "worker-src blob:",
  `style-src ${hash(style)}`,
  "img-src data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
];

writeFileSync(
  "../site/shell.txt",
  `<!doctype html>
<html lang="en" data-file>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<title>Rollscope</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(read("icon.svg"))}">
<!--
${notices}-->
<style>${style}</style>
<script type="module">${script}</script>
<body>
<noscript>This file needs JavaScript and WebAssembly. A preview of an attachment runs neither: save the file, and open it in a browser.</noscript>
`,
);
