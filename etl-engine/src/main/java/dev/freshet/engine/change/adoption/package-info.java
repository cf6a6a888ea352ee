/**
 * Takes the rows of existing tables as a pipeline's starting state. Start at {@code Adoption}.
 *
 * <p>{@code RowTracer} follows each table's rows back through the plan. {@code StateSeeder}, with {@code SourceSeeder}
 * and {@code SeedRunner}, then runs the plan forward from what was traced. {@code AdoptionCheck} verifies that each
 * adopted table comes out as it is, and {@code InitialTableRows} keeps the rows of the other tables until they are
 * loaded.
 *
 * <p>When a lost data folder is rebuilt, sources are read again on top of the adopted state. {@code SourceCatchUp}
 * skips the changes of a keyed source that the tables already have. {@code FactTable} and {@code LoadedRows} do the
 * same for a source with no key.
 */
@NullMarked
package dev.freshet.engine.change.adoption;

import org.jspecify.annotations.NullMarked;
