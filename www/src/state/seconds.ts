// Links and options hold times in seconds; everything else, in nanoseconds.

export const seconds = (ns: number): string => (ns / 1e9).toFixed(9).replace(/\.?0+$/, "");
export const nanoseconds = (text: string): number => Math.round(Number(text) * 1e9);
