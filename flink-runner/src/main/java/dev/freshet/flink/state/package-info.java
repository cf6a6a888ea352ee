/** The operators' ordered state, in pages that any map of numbers to bytes can hold. Nothing here knows Flink. */
@NullMarked
package dev.freshet.flink.state;

import org.jspecify.annotations.NullMarked;
