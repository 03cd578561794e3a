/**
 * Ranks rows. A row is an id in a `RowTable`, with a score and a tie-break; an `Order` says which of
 * two rows leads; a `RankIndex` holds some of them in that order. What a row stands for is the
 * business of a kind of board. The rest are compact containers for what such a kind keeps of it.
 */
export { RowTable, type RankKey } from './row-table';
export { Order } from './order';
export { RankIndex } from './rank-index';

export { ByteReader, ByteStore, ByteWriter, mayHold, type Span } from './bytes';
export { withRoom, withValue, type Column } from './columns';
export { KeyNumbers } from './key-numbers';
export { NumberMap } from './number-map';
export { Texts } from './texts';
export { inSlices, nextSlice, Slicer } from './slices';
