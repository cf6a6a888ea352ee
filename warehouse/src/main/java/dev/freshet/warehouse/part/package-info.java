/**
 * How a table's changes become parts, and where parts wait.
 *
 * <p>{@link NetChangeFold} leaves one change for each key, and {@link PartCutter} cuts those into parts of a bounded size. A {@link PartBuffer} keeps each as a {@link PendingPart}, which is an object while memory lasts. {@link PartCodec} encodes a part only for a spill, a checkpoint or a remote table service.
 */
@NullMarked
package dev.freshet.warehouse.part;

import org.jspecify.annotations.NullMarked;
