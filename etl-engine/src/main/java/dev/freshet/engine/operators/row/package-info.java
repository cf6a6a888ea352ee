/**
 * The steps that keep no state. Each looks at one row at a time, so a retraction takes back exactly what its row gave.
 */
@NullMarked
package dev.freshet.engine.operators.row;

import org.jspecify.annotations.NullMarked;
