@NullMarked
package dev.freshet.engine.change.backfill;

import org.jspecify.annotations.NullMarked;
