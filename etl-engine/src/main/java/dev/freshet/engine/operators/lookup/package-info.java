/**
 * {@code lookup} and {@code foreign_key}, which look each row up once, as it arrives. Both run {@code LookupOperator}.
 * {@code LookupSide} keeps the other step's rows in a {@code LookupIndex}, of which there is one for current rows, one
 * for versions and one for mere counts. {@code LookupProbe} gives what a row looks for, {@code MissingRowPolicy}
 * decides what happens if nothing matches, and {@code LookupResults} remembers what each row took, for its retraction.
 */
@NullMarked
package dev.freshet.engine.operators.lookup;

import org.jspecify.annotations.NullMarked;
