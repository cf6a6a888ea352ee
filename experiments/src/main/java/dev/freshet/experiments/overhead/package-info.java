/** What capturing its changes costs a source program. */
@NullMarked
package dev.freshet.experiments.overhead;

import org.jspecify.annotations.NullMarked;
