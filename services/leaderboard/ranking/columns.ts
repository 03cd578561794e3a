type Column = Float64Array | Uint32Array | Uint16Array | Uint8Array;

/** The same column if it has room for `length` items, or else a copy with room to spare. */
export function withRoom<T extends Column>(column: T, length: number): T {
  if (length <= column.length) return column;
  // Pages that are never written cost no memory, so doubling is cheaper than it looks.
  const larger = new (column.constructor as new (length: number) => T)(2 * length);
  larger.set(column);
  return larger;
}
