/** As people sort: whatever the case or accents, and "2" before "10". */
export const compareNames = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare;
