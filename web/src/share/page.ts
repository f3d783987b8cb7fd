// The address of the page at which a link opens.
import { keep, kept } from "../kept";
import { inFile } from "./embedded";

const KEY = "rollscope.hosted-page";

/** Keeps only what names the page, so neither a token nor a password gets into a link. */
export function pageAddress(typed: string): string | undefined {
  const text = typed.trim();
  try {
    const { protocol, origin, pathname } = new URL(text.includes("://") ? text : `https://${text}`);
    return /^https?:$/.test(protocol) ? origin + pathname : undefined;
  } catch {
    return undefined;
  }
}

export const isLocal = (address: string): boolean =>
  /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost)$/.test(new URL(address).hostname);

export const ownPage = inFile ? undefined : pageAddress(location.href);

/** The hosted page that the user last gave. */
export const givenPage = (): string => kept(KEY);

export const keepGivenPage = (address: string): void => keep(KEY, address);
