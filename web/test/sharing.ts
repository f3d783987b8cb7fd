// What a sender does in the Share dialog, and how a reader opens the result.
import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import { inflateRawSync } from "node:zlib";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { open, PLAIN_HOST } from "./harness";
import { button, field, save } from "./user";

/** A name that would act if it were ever taken for markup. */
export const HOSTILE = "</script><img src=x onerror=document.title='hit'><!--&amp;";

export const plain = (url: string): string => url.replace("127.0.0.1", PLAIN_HOST);

export const dialog = (page: Page): Locator => page.getByRole("dialog", { name: /^Share this/ });

export async function startSharing(page: Page, way: "Link" | "HTML file" | "Short link"): Promise<void> {
  if (!(await dialog(page).isVisible())) await button(page, "Share").last().click();
  await button(dialog(page), way).click();
}

export async function link(page: Page): Promise<string> {
  await startSharing(page, "Link");
  return field(page, "Link").inputValue();
}

export async function htmlFile(page: Page): Promise<string> {
  await startSharing(page, "HTML file");
  return pathToFileURL(await save(page, "Save the HTML file")).href;
}

export async function shortLink(page: Page, name?: string): Promise<string> {
  await startSharing(page, "Short link");
  if (name) await field(page, "Name in your list").fill(name);
  await button(page, "Make a link").click();
  return field(page, "Short link").inputValue();
}

/** Opens a share on a phone that has never seen Rollscope. */
export async function read(t: TestContext, url: string, options?: BrowserContextOptions): Promise<Page> {
  const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
  const page = await open(t, url, { ...phone, ...options });
  await page.getByRole("region", { name: "What was shared" }).or(page.getByRole("alert")).first().waitFor();
  return page;
}

export async function assertUnharmed(page: Page): Promise<void> {
  assert.equal(await page.locator("img[src=x]").count(), 0);
  assert.notEqual(await page.title(), "hit");
}

/** Unpacks the last text of a link or a file as docs/formats.md describes, without Rollscope's own code. */
export function payloadOf(holder: string): string {
  const sealed = Buffer.from(/[\w-]+/.exec(holder.split("#link/").at(-1) ?? "")?.[0] ?? "", "base64url");
  const lengthEnd = sealed.findIndex((byte, i) => i > 0 && byte < 0x80) + 1;
  return inflateRawSync(sealed.subarray(lengthEnd + 4 + 3)).toString("latin1");
}
