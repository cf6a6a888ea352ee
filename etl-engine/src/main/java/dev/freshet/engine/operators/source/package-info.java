/**
 * A source as the first step of a plan. {@code SourceStep} passes the rows of a source with no key on as they are. For
 * a keyed source, {@code KeyedSourceOperator} keeps each key's last row in a {@code RowImageStore}, so that an update
 * can take back the row that it replaces. {@code ChangeOrder} applies {@code order_by}, {@code KeptColumns} marks the
 * columns that a change leaves as they are, and {@code SnapshotDeletes} removes the keys that a snapshot lacks. A batch
 * run uses {@code BlockingKeyedSource} instead, which sorts the changes with {@code SortingFold}.
 */
@NullMarked
package dev.freshet.engine.operators.source;

import org.jspecify.annotations.NullMarked;
