const KINDS = [
  ["image", /\.(?:apng|avif|bmp|gif|ico|jpe?g|png|svg|webp)$/i],
  ["audio", /\.(?:flac|m4a|mp3|oga|ogg|opus|wav)$/i],
  ["video", /\.(?:m4v|mov|mp4|ogv|webm)$/i],
] as const;

export const mediaKindOf = (path: string) => KINDS.find(([, names]) => names.test(path))?.[0];

/** An SVG that is opened by itself may run script. A `blob:` URL would give it the app's origin; a `data:` URL has none. */
export function safeUrlOf(file: Blob): Promise<string> | string {
  if (!file.type.includes("svg")) return URL.createObjectURL(file);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("The file cannot be read."));
    reader.readAsDataURL(file);
  });
}
