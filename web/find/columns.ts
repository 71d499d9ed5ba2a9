import type { Summary } from "../../core/search/summary.ts";
import { ago } from "../ui/wording.ts";

export interface Column {
  /** What the worker sorts by. */
  readonly key: string;
  readonly label: string;
  /** In rem. */
  readonly width: number;
  readonly text: (page: Summary) => string | undefined;
  /** Shows the text as a chip of this tone. */
  readonly tone?: (page: Summary) => string | undefined;
}

const TRUST_TONES = { unverified: undefined, "machine-confirmed": "accent", "human-reviewed": "good" };

/** `fields` are the frontmatter keys to show beyond OKF's own. */
export const columnsFor = (fields: readonly string[]): Column[] => [
  { key: "title", label: "Title", width: 21, text: ({ title }) => title },
  { key: "type", label: "Type", width: 9.5, text: ({ type }) => type },
  {
    key: "status",
    label: "Status",
    width: 8.5,
    text: ({ status, stale }) => (!stale ? status : status === "stable" ? "stale" : `${status}, stale`),
    tone: ({ status, stale }) => (stale || status !== "stable" ? "warn" : undefined),
  },
  {
    key: "trust",
    label: "Trust",
    width: 10.5,
    text: ({ trust }) => trust,
    tone: ({ trust }) => TRUST_TONES[trust],
  },
  { key: "changed", label: "Changed", width: 8.5, text: ({ changed }) => ago(changed.at) },
  { key: "tags", label: "Tags", width: 16, text: ({ tags }) => tags.join(", ") },
  ...fields.map((name) => ({
    key: `.${name}`,
    label: name,
    width: 13,
    text: (page: Summary) => page.fields.find(([key]) => key === name)?.[1],
  })),
  { key: "description", label: "Description", width: 32, text: ({ description }) => description },
];
