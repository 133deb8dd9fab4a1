const PARAMETERS = /(?<=[\w>)])\([^()]*\)( const)?$/;
/** The last part of a path in C++, Rust, Go or JavaScript, with its template arguments. */
const OWN_NAME = /(?<=::|[./])[\w~$]{2,}(<[^:]*>)?$/;

/** `Index::`, `add` and `(int)`. */
export function partsOf(name: string): [scope: string, own: string, parameters: string] {
  const bare = name.replace(PARAMETERS, "");
  const start = OWN_NAME.exec(bare)?.index ?? 0;
  return [bare.slice(0, start), bare.slice(start), name.slice(bare.length)];
}
