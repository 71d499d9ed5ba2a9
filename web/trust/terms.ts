/** A member's role and policy, as a form holds them and as a line of text. */
import type { MemberListing } from "../../core/people/members.ts";
import type { Role } from "../../core/governance/ops.ts";

export interface TermsForm {
  role: Role;
  /** With commas between. */
  folders: string;
  rate: number | null;
  review: boolean;
}

export function formOf(member: Partial<MemberListing> = {}): TermsForm {
  const { role = "writer", namespaces = [], rate = null, review = false } = member;
  return { role, folders: namespaces.join(", "), rate, review };
}

/** `held` are the folders as they were. If the text was left alone so are they, though one has a comma in its name. */
export function termsFrom({ role, folders, rate, review }: TermsForm, held?: readonly string[]) {
  const typed = folders.split(",").flatMap((folder) => folder.trim() || []);
  return { role, rate, review, namespaces: folders === held?.join(", ") ? undefined : typed };
}

export const limitsOf = ({ namespaces, rate, review }: MemberListing): string[] => [
  ...(review ? ["under review"] : []),
  ...(namespaces ? [`only in ${namespaces.join(", ")}`] : []),
  ...(rate ? [`${rate} changes a minute`] : []),
];
