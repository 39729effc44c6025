// Names, paths and queries must stay text in the places where VS Code reads markup.

/** For picker rows and the status bar, where `$(name)` draws an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([A-Za-z0-9-]+(?:~[A-Za-z]+)?\)/g, "\\$&");
}

/** For notifications, where `[label](command:id)` runs a command and nothing escapes it. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function oneLine(text: string, maxLength = Infinity): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > maxLength ? `${line.slice(0, maxLength)}…` : line;
}

/** The end of a program's output, which is where it names its error. */
export function lastLines(output: string): string {
  const lines = output.split("\n").filter((line) => /\w/.test(line));
  return oneLine(lines.slice(-3).join(" "));
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? noun : plural}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
