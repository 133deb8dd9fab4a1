// Shortens names so that what tells them apart stays.

const WORD_BREAK = /[^\p{L}\p{N}]/u;
/** A shorter start is not worth eliding. */
const LEAST_SHARED = 6;

function sharedLength(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/** The start that a name has in common with another of `all`, or its folder; and the rest. */
export function splitAtDifference(name: string, all: readonly string[]): [string, string] {
  const lengths = all.map((other) => (other === name ? 0 : sharedLength(name, other)));
  const folder = name.includes(" ") ? 0 : name.lastIndexOf("/") + 1;
  const shared = Math.min(Math.max(0, ...lengths), name.length - 1);
  let cut = shared;
  while (cut > 0 && !WORD_BREAK.test(name.charAt(cut - 1))) cut--;
  // One long word, such as a numbered task's name.
  if (shared - cut > 2 * LEAST_SHARED) cut = shared - 2;
  const differsByFolder = all.some((other) => other !== name && other.endsWith(name.slice(folder)));
  if (cut < LEAST_SHARED) cut = differsByFolder ? 0 : folder;
  return [name.slice(0, cut), name.slice(cut)];
}

/** Equal names get the last folder in which their places differ, or else a number. */
export function distinctNames(items: readonly { name: string; place: string }[]): string[] {
  const placed = items.map(({ name, place }) => {
    const others = items.filter((other) => other.name === name && other.place !== place);
    const isOwn = (folder: string): boolean =>
      others.some((other) => !other.place.split("/").includes(folder));
    const folder = place.split("/").findLast(isOwn);
    return folder ? `${folder}/${name}` : name;
  });
  return placed.map((name, index) => {
    const earlier = placed.slice(0, index).filter((other) => other === name).length;
    return earlier > 0 ? `${name} (${earlier + 1})` : name;
  });
}
