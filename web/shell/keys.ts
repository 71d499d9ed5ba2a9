// A shortcut is spelled as CodeMirror spells one: "Mod-k", "Mod-Shift-f", "?". Mod is ⌘ on Apple's devices.

type Keystroke = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

export function matchesKeys(keys: string, event: Keystroke): boolean {
  const parts = keys.split("-");
  const key = parts.at(-1) ?? "";
  // Which symbols need Shift depends on the keyboard's layout.
  const symbol = /^\W$/.test(key);
  return (
    event.key.toLowerCase() === key.toLowerCase() &&
    (event.ctrlKey || event.metaKey) === parts.includes("Mod") &&
    event.altKey === parts.includes("Alt") &&
    (symbol || event.shiftKey === parts.includes("Shift"))
  );
}

export function keyLabel(keys: string, apple = /Mac|iPhone|iPad/.test(navigator.userAgent)): string {
  const names: Record<string, string> = apple ? { Mod: "⌘", Alt: "⌥", Shift: "⇧" } : { Mod: "Ctrl" };
  return keys
    .split("-")
    .map((part) => names[part] ?? (part.length === 1 ? part.toUpperCase() : part))
    .join(apple ? "" : " ");
}
