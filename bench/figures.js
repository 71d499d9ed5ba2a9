export const round = (number) => Number(number.toPrecision(3));

/** The median, and the quartiles around it. */
export function summary(samples) {
  const sorted = samples.toSorted((left, right) => left - right);
  const at = (share) => {
    const place = (sorted.length - 1) * share;
    const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
    return below + (above - below) * (place % 1);
  };
  return { median: at(0.5), spread: [round(at(0.25)), round(at(0.75))] };
}
