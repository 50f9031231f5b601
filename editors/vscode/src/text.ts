/**
 * Keeps text from a cache literal. VS Code draws `$(name)` as an icon in most labels, and `[text](command:…)`
 * as a link in notifications. An invisible word joiner breaks both; a backslash would show where neither applies.
 */
export function inert(text: string): string {
  return text.replace(/([$\]])\(/g, '$1\u2060(');
}

export function messageOf(error: unknown): string {
  return inert(error instanceof Error ? error.message : String(error));
}

/** Reads an offset in hexadecimal, as the stream view prints it. */
export function parseOffset(text: string): number | undefined {
  const digits = /^(?:0x)?([\da-f]{1,8})$/i.exec(text.trim())?.[1];
  return digits === undefined ? undefined : parseInt(digits, 16);
}

export function grouped(count: number): string {
  return count.toLocaleString('en-US');
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}
