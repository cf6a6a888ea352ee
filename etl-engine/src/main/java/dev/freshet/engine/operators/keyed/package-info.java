/**
 * The steps that remember a little for each key: its last values in {@code LagStep}, its number in {@code
 * SurrogateKeyStep}, and the row that holds it in {@code UniqueStep} and {@code LatestByKey}. {@code RowIdentity} lets
 * them recognize a row when it is taken back.
 */
@NullMarked
package dev.freshet.engine.operators.keyed;

import org.jspecify.annotations.NullMarked;
