/** A plan cut into stages, and the shuffle between them that keeps the order of rows. Nothing here knows Flink. */
@NullMarked
package dev.freshet.flink.stage;

import org.jspecify.annotations.NullMarked;
