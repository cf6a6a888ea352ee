@NullMarked
package dev.freshet.engine.change.reconcile;

import org.jspecify.annotations.NullMarked;
