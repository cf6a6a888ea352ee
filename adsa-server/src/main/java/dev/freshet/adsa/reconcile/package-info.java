@NullMarked
package dev.freshet.adsa.reconcile;

import org.jspecify.annotations.NullMarked;
