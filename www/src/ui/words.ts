/** Causes are worded to follow a colon; this makes one stand alone. An address or file name keeps its case. */
export const sentence = (cause: string): string =>
  `${cause.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())}${/[.!?]$/.test(cause) ? "" : "."}`;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
