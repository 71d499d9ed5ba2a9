/** What a link says, apart from where it stands in a page. */

export interface Reference {
  /** `field`: a path in the frontmatter, which may also be meant from the root. */
  readonly form: "markdown" | "wiki" | "field";
  /** Decoded and in NFC, without its fragment. Empty for a link within the page. */
  readonly target: string;
  readonly fragment?: string;
}

const EXTERNAL = /^(?:[a-z][a-z\d+.-]*:|\/\/)/i;

/** `100%` is a fine file name, so whatever does not decode stays as it is. */
export const decoded = (text: string) =>
  text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });

function referenceOf(form: Reference["form"], written: string, read: (part: string) => string): Reference {
  const mark = written.indexOf("#");
  if (mark < 0) return { form, target: read(written).normalize("NFC") };
  return {
    form,
    target: read(written.slice(0, mark)).normalize("NFC"),
    fragment: read(written.slice(mark + 1)),
  };
}

/** For a destination as a Markdown parser gives it. Undefined for one with a scheme or a host. */
export const readHref = (href: string, form: "markdown" | "field" = "markdown"): Reference | undefined =>
  EXTERNAL.test(href) ? undefined : referenceOf(form, href, decoded);

const LABEL = /\\?\|/;

/** For what stands between `[[` and `]]`. */
export function readWikilink(inside: string): Reference & { readonly label?: string } {
  const [written = "", ...label] = inside.split(LABEL);
  return {
    ...referenceOf("wiki", written, (part) => part.trim()),
    label: label.join("|").trim() || undefined,
  };
}
