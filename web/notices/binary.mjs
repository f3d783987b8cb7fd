// Prints the notices of the binary for GOOS and GOARCH: those of the page inside it, and of the modules that only it links.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { format, goParts, root } from "./parts.mjs";

const page = readFileSync(join(root, "site/notices.txt"), "utf8");
const others = goParts(["./cmd/rollscope"]).filter(({ name, text }) => !page.includes(name) || !page.includes(text));
process.stdout.write(page + format(others));
