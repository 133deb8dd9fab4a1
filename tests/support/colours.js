/** The family of a computed colour, whatever the theme makes of it. */
export function hue(colour) {
  const [red, green, blue] = colour.match(/[\d.]+/g).map(Number);
  if (Math.max(red, green, blue) - Math.min(red, green, blue) < 40) return "grey";
  if (green > red && green > blue) return "green";
  return red > blue ? "warm" : "blue";
}
