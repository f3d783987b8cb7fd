// Folders that last as long as the process.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const scratch = mkdtempSync(join(tmpdir(), "rollscope-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const tempDir = (): string => mkdtempSync(join(scratch, "t"));
