/**
 * The steps that group rows. Within a log position, rows are added up in plain arrays, a column at a time; at its end
 * each group that they touched is stored and put out once.
 */
@NullMarked
package dev.freshet.engine.operators.aggregate;

import org.jspecify.annotations.NullMarked;
