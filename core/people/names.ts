import { OkfError } from "../errors.ts";
import { displayName, MAX_NAME_LENGTH } from "../governance/ops.ts";

const tidy = (text: string) => text.toWellFormed().normalize("NFC").replace(/\s+/g, " ").trim();

/** A name that somebody typed. */
export function checkedName(text: string): string {
  const name = tidy(text);
  if (displayName.safeParse(name).success) return name;
  throw new OkfError("invalid", `A name is one line of 1 to ${MAX_NAME_LENGTH} characters. Choose another.`);
}

/** The nearest name to a text that nobody chose as one, such as a folder's or a computer's. */
export function fittedName(text: string | undefined, otherwise: string): string {
  const allowed = Array.from(tidy(text ?? "")).filter(
    (character) => displayName.safeParse(character).success,
  );
  return tidy(allowed.join("").slice(0, MAX_NAME_LENGTH)) || otherwise;
}
