/** The one gate between a page's HTML and the app. Everything is refused that is not listed here. */
import DOMPurify from "dompurify";

const TAGS = `a abbr b blockquote br caption cite code dd del details div dl dt em figcaption figure h1 h2 h3 h4 h5 h6
  hr i img ins kbd li mark ol p pre q rp rt ruby s samp small span strong sub summary sup table tbody td tfoot th thead
  tr u ul var wbr`;
const ATTRIBUTES = `align alt class colspan dir href id lang open reversed rowspan src start title width
  data-language data-task data-wiki`;

/** The renderer's own classes. Any other would let a page borrow the app's styles. */
const CLASSES = /^(accent|bad|callout|callout-title|display|footnotes|good|math|warn)$/;

/** DOMPurify puts this before every id, so that none can stand for one of the app's. */
export const ID_PREFIX = "user-content-";

const purifier = DOMPurify();

purifier.addHook("afterSanitizeAttributes", (element) => {
  for (const name of [...element.classList]) if (!CLASSES.test(name)) element.classList.remove(name);
  const source = element.getAttribute("src");
  if (source === null) return;
  element.removeAttribute("src");
  element.setAttribute("data-src", source);
});

/** The result fetches nothing: an image's address is in `data-src`, for the caller to judge. */
export const sanitise = (html: string): DocumentFragment =>
  purifier.sanitize(html, {
    ALLOWED_TAGS: TAGS.split(/\s+/),
    ALLOWED_ATTR: ATTRIBUTES.split(/\s+/),
    ADD_URI_SAFE_ATTR: ["data-wiki", "data-language"],
    ALLOW_ARIA_ATTR: false,
    ALLOW_DATA_ATTR: false,
    SANITIZE_NAMED_PROPS: true,
    RETURN_DOM_FRAGMENT: true,
  }) ?? new DocumentFragment();
